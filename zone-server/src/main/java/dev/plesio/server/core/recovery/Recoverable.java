package dev.plesio.server.core.recovery;

import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An actor's state as a set of records, so that a checkpoint need only encode those that have changed. A key is any
 * number outside the range of {@link ReceivedMessages}.
 */
public interface Recoverable {

    /** Where the actor notes each record that it changes, adds or removes. */
    ChangedRecords changes();

    void forEachKey(LongConsumer action);

    /** The record as it is now, or null if there is none with this key. */
    @Nullable
    Object record(long key);

    /**
     * Called on a new actor before any message, with the records that a crashed one has left, oldest key first. They
     * include {@link ReceivedMessages.Last}.
     */
    void recover(List<Object> records, long nowMs);
}
