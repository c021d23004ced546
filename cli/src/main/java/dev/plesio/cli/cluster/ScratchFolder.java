package dev.plesio.cli.cluster;

import dev.plesio.cli.options.BadInput;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The temporary data folder of a run whose store is not kept. */
public final class ScratchFolder {
    private ScratchFolder() {}

    public static Path create() {
        try {
            Path folder = Files.createTempDirectory("plesio-demo-");
            // Covers a Ctrl-C that comes while the folder is still empty.
            folder.toFile().deleteOnExit();
            return folder;
        } catch (IOException e) {
            throw new BadInput("cannot make a temporary folder for the store: " + e.getMessage() + ". Give --data");
        }
    }

    /** Several processes may do this at once, so a file that is already gone is not an error. */
    public static void remove(File folder) {
        for (File entry : Objects.requireNonNullElse(folder.listFiles(), new File[0])) {
            if (!entry.delete()) {
                remove(entry);
            }
        }
        folder.delete();
    }
}
