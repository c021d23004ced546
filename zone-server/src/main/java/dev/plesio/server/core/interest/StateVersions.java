package dev.plesio.server.core.interest;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.PartialStates;
import it.unimi.dsi.fastutil.longs.Long2ObjectArrayMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * In which version each field of one entity's state last changed, so that a viewer is sent only those that are newer than
 * what it has. Viewers that have the same version share the bytes, and nearly all have the one before the newest.
 */
final class StateVersions {
    private final Map<Integer, Long> changedIn = new TreeMap<>();
    private final Long2ObjectMap<byte[]> encodedSince = new Long2ObjectArrayMap<>();
    private byte[] whole;
    private long newest;

    /** Whoever has an older version needs the whole. */
    private long oldestKnown;

    /** Takes a whole {@code State}, as all methods here do: encoded, and without a handle. */
    StateVersions(byte[] first) {
        whole = first;
    }

    long newest() {
        return newest;
    }

    /** Comparing fields is of use only to those who have an earlier version, so it is left out without viewers. */
    void change(byte[] next, boolean isViewed) {
        newest++;
        encodedSince.clear();
        if (!isViewed || !noteChanges(parse(whole), parse(next))) {
            oldestKnown = newest;
            changedIn.clear();
        }
        whole = next;
    }

    /** What takes a viewer from this version to the newest. */
    byte[] since(long version) {
        if (version < oldestKnown) {
            return whole;
        }
        byte[] encoded = encodedSince.get(version);
        if (encoded == null) {
            List<Integer> newer = changedIn.entrySet().stream()
                    .filter(field -> field.getValue() > version)
                    .map(Map.Entry::getKey)
                    .toList();
            encoded = PartialStates.part(parse(whole), newer).toByteArray();
            encodedSince.put(version, encoded);
        }
        return encoded;
    }

    /** False if the kinds differ, so that their fields cannot be compared. */
    private boolean noteChanges(Wire.State before, Wire.State after) {
        if (before.getKind() != after.getKind()) {
            return false;
        }
        PartialStates.differing(before, after).forEach(number -> changedIn.put(number, newest));
        return true;
    }

    private static Wire.State parse(byte[] state) {
        try {
            return Wire.State.parseFrom(state);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("an entry does not hold a State", e);
        }
    }
}
