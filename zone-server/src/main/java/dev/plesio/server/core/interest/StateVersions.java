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
 * Delta compression for one entity's state. It records the version in which each field last changed, so that a viewer
 * is sent only the fields that are newer than its own version. Viewers with the same version share the encoded bytes,
 * and nearly all have the one before the newest.
 */
final class StateVersions {
    private final Map<Integer, Long> changedIn = new TreeMap<>();
    private final Long2ObjectMap<byte[]> encodedSince = new Long2ObjectArrayMap<>();
    private byte[] whole;
    private long newest;

    /** A viewer with an older version than this needs the whole state. */
    private long oldestKnown;

    /** Here and in {@link #change}, the bytes are a whole encoded {@code Wire.State} without a handle. */
    StateVersions(byte[] first) {
        whole = first;
    }

    long newest() {
        return newest;
    }

    /** Without viewers nobody has an earlier version, so the fields are not compared. */
    void change(byte[] next, boolean isViewed) {
        newest++;
        encodedSince.clear();
        if (!isViewed || !noteChanges(parse(whole), parse(next))) {
            oldestKnown = newest;
            changedIn.clear();
        }
        whole = next;
    }

    /** The encoded fields that bring a viewer from this version to the newest. */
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
