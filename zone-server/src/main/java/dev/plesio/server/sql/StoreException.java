package dev.plesio.server.sql;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Objects;

/** A store that cannot be opened, read or copied. The message names the store and the cause, for users. */
public final class StoreException extends SQLException {
    private static final long serialVersionUID = 1;

    public interface Action<T> {
        T run() throws SQLException, IOException;
    }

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

    /** Runs an action, and words a failure of the driver or the disk as "cannot VERB the store". */
    public static <T> T attempt(String verb, Object store, Action<T> action) throws StoreException {
        try {
            return action.run();
        } catch (StoreException worded) {
            throw worded;
        } catch (SQLException | IOException e) {
            throw new StoreException("cannot " + verb + " the store (" + store + "): " + driverMessage(e), e);
        }
    }

    /** The driver's own message, without the exceptions that the pool has wrapped it in. */
    public static String driverMessage(Exception failure) {
        Throwable rootCause = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException) {
                rootCause = cause;
            }
        }
        String message = rootCause instanceof IOException ? null : rootCause.getMessage();
        String text = Objects.requireNonNullElse(message, rootCause.toString());
        // Some causes, such as an unknown host, are named only in the nested IOException.
        return text.lines().findFirst().orElse(text)
                + (rootCause.getCause() instanceof IOException io ? " (" + io + ")" : "");
    }
}
