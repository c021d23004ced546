package dev.plesio.server.core.entity;

import dev.plesio.server.core.messages.EncodedMessage;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;

/**
 * The id of whatever one rule runs for: an action, a message, a timer or an answer. The ids of what the rule sends, sets
 * and asks are derived from it, and so are the keys of its transactions. A rule that runs again after a crash has the
 * same id, as has each rule that follows from it, so none of their transactions commits twice.
 */
public final class Cause {
    public final long id;
    private final Long2IntOpenHashMap derived = new Long2IntOpenHashMap(2);

    public Cause(long id) {
        this.id = id;
    }

    public static long hash(String text) {
        return text.chars().asLongStream().reduce(0, Cause::hash);
    }

    public static long hash(long first, long second) {
        return HashCommon.mix(first + second);
    }

    /** Counted by type and recipient, since a second run may find other entities around it than the first did. */
    public long derive(EncodedMessage message, long recipient) {
        long stream = hash(HashCommon.mix(recipient), message.type().hashCode());
        return hash(hash(id, stream), derived.addTo(stream, 1) + 1L);
    }
}
