package dev.plesio.bots.bench;

/** A benchmark cannot run as asked, or on this machine. The message says why, for users. */
public final class BenchException extends Exception {
    private static final long serialVersionUID = 1;

    BenchException(String message) {
        super(message);
    }

    BenchException(String message, Throwable cause) {
        super(message, cause);
    }
}
