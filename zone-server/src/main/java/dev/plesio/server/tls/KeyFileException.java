package dev.plesio.server.tls;

import java.nio.file.Path;

/** A file of keys or certificates that cannot be used. The message names it and the cause, and holds no key. */
public final class KeyFileException extends Exception {
    private static final long serialVersionUID = 1;

    public KeyFileException(Path file, String cause) {
        super(file + " " + cause);
    }

    public KeyFileException(Path file, String cause, Throwable problem) {
        super(file + " " + cause, problem);
    }
}
