package dev.plesio.cli.cluster;

import dev.plesio.cli.options.BadInput;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The data folder of a run that keeps nothing. */
public final class ScratchFolder {
    private ScratchFolder() {}

    public static Path create() {
        try {
            Path folder = Files.createTempDirectory("plesio-demo-");
            // For a Ctrl-C that comes before any node has put something in it.
            folder.toFile().deleteOnExit();
            return folder;
        } catch (IOException e) {
            throw new BadInput("cannot make a temporary folder for the store: " + e.getMessage() + ". Give --data");
        }
    }

    /** Several processes may do this at once, so a file that is gone already is no fault. */
    public static void remove(File folder) {
        for (File entry : Objects.requireNonNullElse(folder.listFiles(), new File[0])) {
            if (!entry.delete()) {
                remove(entry);
            }
        }
        folder.delete();
    }
}
