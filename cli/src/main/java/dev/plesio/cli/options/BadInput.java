package dev.plesio.cli.options;

/** Ends a command with exit status 2 and a message that names the cause, without a stack trace. */
public final class BadInput extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadInput(String message) {
        super(message);
    }

    /** For an exception whose message is already written for users. */
    public BadInput(Exception cause) {
        super(cause.getMessage(), cause);
    }
}
