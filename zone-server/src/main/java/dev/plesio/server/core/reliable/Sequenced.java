package dev.plesio.server.core.reliable;

/** One of a stream that is delivered once and in order. */
public interface Sequenced {
    /** Rises within the stream. */
    long number();

    /** Bounds its size between nodes. */
    int bytes();
}
