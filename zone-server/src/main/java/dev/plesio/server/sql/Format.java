package dev.plesio.server.sql;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/** The version of the tables, which is the number of migrations that a store has had. */
final class Format {
    /** Each is in both folders of migrations. */
    static final List<String> MIGRATIONS = List.of("V1__store.sql", "V2__identity.sql");

    static final int CURRENT = MIGRATIONS.size();

    private static final String HISTORY = "flyway_schema_history";

    private Format() {}

    /**
     * Zero for an empty store. One from a newer version is refused. It is read without Flyway, which takes half a
     * second to start and may write.
     */
    static int of(Engine engine) throws SQLException, StoreException {
        int format = engine.read(session -> session.hasTable(HISTORY)
                ? session.numbers("SELECT coalesce(max(CAST(version AS integer)), 0) FROM " + HISTORY)
                        .get(0)
                        .intValue()
                : 0);
        if (format > CURRENT) {
            throw new StoreException("the store (" + engine + ") was written by a newer Plesio: it has format " + format
                    + ", and this version reads up to " + CURRENT
                    + ". It was left untouched. Run the newer version, or restore a backup from before the upgrade");
        }
        return format;
    }

    static FluentConfiguration flyway(String folder) {
        return Flyway.configure(Format.class.getClassLoader())
                .locations("classpath:dev/plesio/server/sql/" + folder)
                .failOnMissingLocations(true)
                .table(HISTORY)
                .placeholderReplacement(false)
                .loggers("slf4j");
    }

    static String script(String folder, String migration) throws IOException {
        try (InputStream in = Objects.requireNonNull(Format.class.getResourceAsStream(folder + "/" + migration))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
