package dev.plesio.server.sql;

import dev.plesio.server.sql.dialect.SqlSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.commons.io.IOUtils;

/** The version of the tables, which is the number of migrations that a store has had. */
public final class SchemaVersion {
    /** Each migration exists twice: for SQLite and for PostgreSQL. */
    private static final List<String> MIGRATIONS = List.of("V1__store.sql", "V2__identity.sql", "V3__world.sql");

    public static final int CURRENT = MIGRATIONS.size();

    /** Has Flyway's layout, since that wrote it for format 1, and every release looks here for a newer format. */
    private static final String HISTORY = "flyway_schema_history";

    private static final String CREATE_HISTORY = """
            CREATE TABLE flyway_schema_history (
              installed_rank integer PRIMARY KEY,
              version        text,
              description    text NOT NULL,
              type           text NOT NULL,
              script         text NOT NULL,
              checksum       integer,
              installed_by   text NOT NULL,
              installed_on   timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
              execution_time integer NOT NULL,
              success        boolean NOT NULL
            )""";

    private static final String RECORD = """
            INSERT INTO flyway_schema_history
              (installed_rank, version, description, script, checksum, type, installed_by, execution_time, success)
            VALUES (?, ?, ?, ?, ?, 'SQL', '', 0, TRUE)""";

    private SchemaVersion() {}

    /** The store's version, which is zero if it is empty. A store from a newer Plesio is refused. */
    static long of(SqlSession session, Object store) throws SQLException {
        long format = session.hasTable(HISTORY)
                ? session.number("SELECT coalesce(max(CAST(version AS integer)), 0) FROM " + HISTORY)
                : 0;
        if (format > CURRENT) {
            throw new StoreException("the store (" + store + ") was written by a newer Plesio: it has format " + format
                    + ", and this version reads up to " + CURRENT
                    + ". It was left untouched. Run the newer version, or restore a backup from before the upgrade");
        }
        return format;
    }

    /** Runs and records the migrations that a store of this format lacks, in the caller's transaction. */
    static int upgrade(SqlSession session, long format) throws SQLException {
        if (!session.hasTable(HISTORY)) {
            if (!session.tables().isEmpty()) {
                throw new SQLException("it has tables that are not Plesio's");
            }
            session.runScript(CREATE_HISTORY);
        }
        for (int version = (int) format + 1; version <= CURRENT; version++) {
            String name = MIGRATIONS.get(version - 1);
            String script = script(session.dialect() + "/" + name);
            session.runScript(script);
            String description = name.substring(name.indexOf("__") + 2, name.lastIndexOf('.'));
            session.update(RECORD, version, Integer.toString(version), description, name, checksum(script));
        }
        return CURRENT;
    }

    private static String script(String path) {
        try {
            return IOUtils.toString(SchemaVersion.class.getResource(path), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same for any line endings. */
    private static int checksum(String script) {
        CRC32 sum = new CRC32();
        script.lines().forEach(line -> sum.update(line.getBytes(StandardCharsets.UTF_8)));
        return (int) sum.getValue();
    }
}
