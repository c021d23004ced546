package dev.plesio.cli.store;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.plesio.cli.options.BadInput;
import dev.plesio.server.sql.Inspection;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code plesio store backup}. */
@Command(
        name = "backup",
        description = "Makes a consistent copy of a SQLite store. For PostgreSQL, use pg_dump.",
        sortOptions = false,
        footer = {"%nExample:", "  plesio store backup backups/monday --data plesio-data"})
final class StoreBackupCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FOLDER", description = "The folder for the copy. You can then pass it to --data.")
    Path folder = Path.of("");

    @Mixin
    StoreCommand.Options options = new StoreCommand.Options();

    @Override
    public Integer call() {
        if (folder.toString().isBlank()) {
            throw new BadInput("FOLDER is empty");
        }
        long bytes = options.ask(store -> Inspection.backUp(store, folder));
        options.print(
                JsonNodeFactory.instance
                        .objectNode()
                        .put("folder", folder.toString())
                        .put("bytes", bytes),
                List.of("Backed up " + bytes + " bytes to " + folder));
        return 0;
    }
}
