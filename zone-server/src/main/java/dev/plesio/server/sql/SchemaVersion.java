package dev.plesio.server.sql;

import dev.plesio.server.sql.dialect.SqlDialect;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/** The version of the tables, which is the number of migrations that a store has had. */
public final class SchemaVersion {
    /** Each migration exists twice: for SQLite and for PostgreSQL. */
    public static final List<String> MIGRATIONS = List.of("V1__store.sql", "V2__identity.sql");

    public static final int CURRENT = MIGRATIONS.size();

    private static final String HISTORY = "flyway_schema_history";

    private SchemaVersion() {}

    /**
     * The store's version, which is zero if it is empty. A store from a newer Plesio is refused. This avoids Flyway,
     * which takes half a second to start and may write.
     */
    public static long of(SqlDialect dialect) throws SQLException, StoreException {
        long format = dialect.read(session -> session.hasTable(HISTORY)
                ? session.number("SELECT coalesce(max(CAST(version AS integer)), 0) FROM " + HISTORY)
                : 0);
        if (format > CURRENT) {
            throw new StoreException(
                    "the store (" + dialect + ") was written by a newer Plesio: it has format " + format
                            + ", and this version reads up to " + CURRENT
                            + ". It was left untouched. Run the newer version, or restore a backup from before the upgrade");
        }
        return format;
    }

    public static FluentConfiguration flyway(String folder) {
        return Flyway.configure(SchemaVersion.class.getClassLoader())
                .locations("classpath:dev/plesio/server/sql/" + folder)
                .failOnMissingLocations(true)
                .table(HISTORY)
                .placeholderReplacement(false)
                .loggers("slf4j");
    }

    public static String script(String folder, String migration) throws IOException {
        return IOUtils.toString(SchemaVersion.class.getResource(folder + "/" + migration), StandardCharsets.UTF_8);
    }
}
