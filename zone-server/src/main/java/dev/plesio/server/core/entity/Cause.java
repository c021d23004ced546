package dev.plesio.server.core.entity;

import dev.plesio.server.core.messages.EncodedMessage;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;

/**
 * Identifies the event that one rule runs for: an action, a message, a timer or an answer.
 *
 * <p>The ids of the rule's own messages, timers and questions are derived from this id, and so are the idempotency keys
 * of its transactions. If the rule runs again after a crash, it and every rule that follows from it get the same ids as
 * before, so no transaction commits twice.
 */
public final class Cause {
    public final long id;
    private final Long2IntOpenHashMap derived = new Long2IntOpenHashMap(2);

    public Cause(long id) {
        this.id = id;
    }

    public static long hash(String text) {
        long hash = 0;
        for (int i = 0; i < text.length(); i++) {
            hash = hash(hash, text.charAt(i));
        }
        return hash;
    }

    public static long hash(long first, long second) {
        return HashCommon.mix(first + second);
    }

    /**
     * Returns the id of the rule's next message. Messages are counted per type and recipient, so the ids stay the same
     * even if a second run finds different entities nearby.
     */
    public long derive(EncodedMessage message, long recipient) {
        long stream = hash(HashCommon.mix(recipient), message.type().hashCode());
        return hash(hash(id, stream), derived.addTo(stream, 1) + 1L);
    }
}
