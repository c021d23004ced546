package dev.plesio.bots;

/** A plan is invalid, or does not fit the server's world. The message gives the user the cause and the fix. */
public final class PlanException extends RuntimeException {
    private static final long serialVersionUID = 1;

    PlanException(String message) {
        super(message);
    }
}
