package dev.plesio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.plesio.server.postgres.TestPostgres;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.StoreException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A test's store, with the option that selects it. It runs {@code plesio store} commands in this JVM. */
public record TestStore(String option, String value) {
    public enum Kind {
        SQLITE,
        POSTGRESQL;

        /** A location that has no store yet. */
        public TestStore in(Path folder) {
            return this == SQLITE
                    ? new TestStore("--data", folder.resolve("plesio-data").toString())
                    : new TestStore("--store", TestPostgres.shared().newDatabase());
        }
    }

    public record Run(int status, String out, String err) {
        public JsonNode json() throws IOException {
            assertThat(err).isEmpty();
            return new ObjectMapper()
                    .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(out);
        }

        /** The message of a run that met bad input. */
        public String refusal() {
            assertThat(status).as(out + err).isEqualTo(Main.BAD_INPUT);
            assertThat(out).isEmpty();
            assertThat(err).startsWith("plesio: ").doesNotContain("\tat ", TestPostgres.PASSWORD);
            return err;
        }
    }

    public static Run plesio(List<String> words) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(words.toArray(String[]::new));
        return new Run(status, out.toString(), err.toString());
    }

    public Run run(String... words) {
        List<String> all = new ArrayList<>(List.of("store"));
        all.addAll(List.of(words));
        all.addAll(List.of(option, value));
        return plesio(all);
    }

    /** Opens the store as a node would. */
    public Database open() throws StoreException, SettingsException {
        return Database.open(Settings.readStore(
                null, isSqlite() ? List.of("store.url=", "store.data=" + value) : List.of("store.url=" + value)));
    }

    /** Runs SQL directly, bypassing the store's checks. */
    public void tamper(String sql) throws SQLException {
        String url = isSqlite() ? "jdbc:sqlite:" + value + "/store.db" : value + "&currentSchema=plesio";
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        }
    }

    private boolean isSqlite() {
        return option.equals("--data");
    }
}
