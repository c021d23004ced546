package dev.plesio.bots.cluster;

/** The local cluster did not start, or cannot be set up as asked. The message says why, for users. */
public final class ClusterException extends Exception {
    private static final long serialVersionUID = 1;

    public ClusterException(String message) {
        super(message);
    }

    public ClusterException(String message, Throwable cause) {
        super(message, cause);
    }
}
