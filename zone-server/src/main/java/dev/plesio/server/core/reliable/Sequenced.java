package dev.plesio.server.core.reliable;

/** A message in a reliable stream. */
public interface Sequenced {
    /** Its sequence number, which is above that of every earlier message in the stream. */
    long number();

    /** An upper bound of its size between nodes. */
    int bytes();
}
