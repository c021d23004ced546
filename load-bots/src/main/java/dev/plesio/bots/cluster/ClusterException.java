package dev.plesio.bots.cluster;

/** The local cluster did not start. The message says why, for users. */
public final class ClusterException extends Exception {
    private static final long serialVersionUID = 1;

    ClusterException(String message) {
        super(message);
    }

    ClusterException(String message, Throwable cause) {
        super(message, cause);
    }
}
