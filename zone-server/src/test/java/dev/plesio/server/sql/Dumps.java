package dev.plesio.server.sql;

import static java.util.stream.Collectors.joining;

import dev.plesio.server.postgres.TestPostgres;
import dev.plesio.server.sql.dialect.DataFolder;
import dev.plesio.server.sql.dialect.Postgres;
import dev.plesio.server.sql.dialect.SqlDialect;
import dev.plesio.server.sql.dialect.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A whole store as SQL text, with its tables and its record of migrations. Like stores give like text. */
public final class Dumps {
    private Dumps() {}

    static String of(StoreRig.Kind kind, StoreRig storeRig) throws Exception {
        storeRig.tamper("UPDATE flyway_schema_history SET installed_on = '2026-01-01 00:00:00', execution_time = 0");
        if (kind == StoreRig.Kind.SQLITE) {
            try (SqlDialect dialect = SqlDialect.open(storeRig.settings(), 1)) {
                return dialect.quickRead(Dumps::ofSqlite);
            }
        }
        // What is left out differs from run to run, or with the version of PostgreSQL.
        return TestPostgres.shared()
                .runClient("pg_dump", storeRig.address(), "--schema=" + Postgres.SCHEMA, "--inserts", "--no-owner")
                .lines()
                .filter(line -> !line.matches("|--.*|\\\\.*|SET .*|SELECT pg_catalog.set_config.*"))
                .collect(joining("\n", "", "\n"));
    }

    /** The site has no store yet. */
    public static void restore(StoreRig.Kind kind, StoreRig storeRig, Path dump)
            throws IOException, SQLException, StoreException {
        if (kind == StoreRig.Kind.SQLITE) {
            DataFolder.prepare(Path.of(storeRig.address()));
            storeRig.tamper("BEGIN;\n" + Files.readString(dump) + "COMMIT;");
        } else {
            TestPostgres.shared()
                    .runClient("psql", storeRig.address(), "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file=" + dump);
        }
    }

    private static String ofSqlite(SqlSession session) throws SQLException {
        List<String> statements = new ArrayList<>(
                session.list("SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL", row -> row.getString(1)));
        for (String table :
                session.list("SELECT name FROM sqlite_schema WHERE type = 'table'", row -> row.getString(1))) {
            List<String> columns =
                    session.list("SELECT name FROM pragma_table_info(?)", row -> row.getString(1), table);
            String values =
                    columns.stream().map(name -> "quote(\"" + name + "\")").collect(joining(" || ', ' || "));
            statements.addAll(session.list(
                    "SELECT " + values + " FROM " + table,
                    row -> "INSERT INTO " + table + " VALUES (" + row.getString(1) + ")"));
        }
        return statements.stream().collect(joining(";\n", "", ";\n"));
    }
}
