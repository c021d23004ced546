package dev.plesio.server.sql;

/** A store that cannot be opened, read or copied. The message names the store and the cause, for users. */
public final class StoreException extends Exception {
    private static final long serialVersionUID = 1;

    public StoreException(String message) {
        super(message);
    }

    public StoreException(String message, Throwable cause) {
        super(message, cause);
    }

    public static StoreException none(Object where) {
        return new StoreException(
                "there is no store yet (" + where + "). A node makes one; name another with --data or --store");
    }
}
