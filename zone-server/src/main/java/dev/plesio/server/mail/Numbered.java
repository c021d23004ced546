package dev.plesio.server.mail;

/** One of a stream that is delivered once and in order. */
public interface Numbered {
    /** Rises within the stream. */
    long number();

    /** Bounds its size between nodes. */
    int bytes();
}
