package dev.plesio.server.cluster.membership;

/** This node could not become part of the cluster. The message says why, for users. */
public final class JoinException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public JoinException(String message) {
        super(message);
    }
}
