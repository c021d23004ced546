package dev.plesio.cli.options;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where the store is. */
public final class StoreOptions {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Use a SQLite store in this folder. Default: plesio-data.")
    @Nullable
    Path data;

    @Option(
            names = "--store",
            paramLabel = "JDBC_URL",
            description = "Use a PostgreSQL store, such as jdbc:postgresql://HOST/DATABASE.")
    @Nullable
    String url;

    public List<String> assignments() {
        if (data != null && url != null) {
            throw new BadInput("give --data for SQLite or --store for PostgreSQL, but not both");
        }
        if (data != null) {
            // A folder on the command line wins over a database in the file or the environment.
            return List.of("store.data=" + data, "store.url=");
        }
        return url == null ? List.of() : List.of("store.url=" + url);
    }
}
