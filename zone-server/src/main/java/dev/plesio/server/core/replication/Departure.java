package dev.plesio.server.core.replication;

/**
 * The entity that had this epoch has left a stream.
 *
 * @param handedOver whether a neighbouring zone is about to report it
 */
public record Departure(long id, long epoch, boolean handedOver) {
    static final int BYTES = 24;
}
