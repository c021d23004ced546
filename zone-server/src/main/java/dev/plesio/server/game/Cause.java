package dev.plesio.server.game;

import dev.plesio.server.mail.Packed;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;

/**
 * The id of whatever one rule runs for: an action, a message, a timer or an answer. The ids of what the rule sends, sets
 * and asks are derived from it, and so are the keys of its transactions. A rule that runs again after a crash has the
 * same id, as has each rule that follows from it, so none of their transactions commits twice.
 */
final class Cause {
    final long id;
    private final Long2IntOpenHashMap derived = new Long2IntOpenHashMap(2);

    Cause(long id) {
        this.id = id;
    }

    static long hash(String text) {
        return text.chars().asLongStream().reduce(0, Cause::hash);
    }

    static long hash(long first, long second) {
        return HashCommon.mix(first + second);
    }

    /** Counted by type and recipient, since a second run may find other entities around it than the first did. */
    long derive(Packed message, long recipient) {
        long stream = hash(HashCommon.mix(recipient), message.type().hashCode());
        return hash(hash(id, stream), derived.addTo(stream, 1) + 1L);
    }
}
