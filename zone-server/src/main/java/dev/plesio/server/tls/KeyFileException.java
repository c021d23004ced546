package dev.plesio.server.tls;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file of keys or certificates that cannot be used. The message names it and the cause, and holds no key. */
public final class KeyFileException extends Exception {
    private static final long serialVersionUID = 1;

    private final String file;

    public KeyFileException(Path file, String cause) {
        this(file, cause, null);
    }

    public KeyFileException(Path file, String cause, @Nullable Throwable problem) {
        super(file + " " + cause, problem);
        this.file = file.toString();
    }

    public Path file() {
        return Path.of(file);
    }
}
