package dev.plesio.server.core.interest;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.PartialStates;
import it.unimi.dsi.fastutil.ints.Int2IntArrayMap;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectArrayMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;

/**
 * Delta compression for one entity's state. It records the version in which each field last changed, so that a viewer
 * is sent only the fields that are newer than its own version. Viewers with the same version share the encoded bytes,
 * and nearly all have the one before the newest.
 */
final class StateVersions {
    /** After this many changes that no viewer has asked for, the fields are no longer compared. */
    private static final int MAX_UNREAD_CHANGES = 16;

    private final Int2IntMap changedIn = new Int2IntArrayMap();
    private final Int2ObjectMap<byte[]> encodedSince = new Int2ObjectArrayMap<>();
    private byte[] whole;
    private int unreadChanges = MAX_UNREAD_CHANGES;

    /** A viewer with an older version than this needs the whole state. */
    private int oldestKnown;

    /** Here and in {@link #change}, the bytes are a whole encoded {@code Wire.State} without a handle. */
    StateVersions(byte[] first, int version) {
        whole = first;
        oldestKnown = version;
    }

    boolean is(byte[] state) {
        return Arrays.equals(whole, state);
    }

    int kind() {
        return parse(whole).getKind();
    }

    boolean isEmpty() {
        return whole.length == 0;
    }

    /** For a viewer that has no earlier version. */
    byte[] whole() {
        unreadChanges = 0;
        return whole;
    }

    void change(byte[] next, int version) {
        encodedSince.clear();
        unreadChanges = Math.min(unreadChanges, MAX_UNREAD_CHANGES) + 1;
        if (unreadChanges > MAX_UNREAD_CHANGES || !noteChanges(parse(whole), parse(next), version)) {
            oldestKnown = version;
            changedIn.clear();
        }
        whole = next;
    }

    /** The encoded fields that bring a viewer from this version to the newest. */
    byte[] since(int version) {
        unreadChanges = 0;
        if (version - oldestKnown < 0) {
            return whole;
        }
        byte[] encoded = encodedSince.get(version);
        if (encoded == null) {
            IntList newer = new IntArrayList(changedIn.keySet());
            newer.removeIf((int number) -> changedIn.get(number) - version <= 0);
            newer.sort(null);
            encoded = PartialStates.part(parse(whole), newer).toByteArray();
            encodedSince.put(version, encoded);
        }
        return encoded;
    }

    /** False if a partial state cannot say what has changed: the kind, or the seat. */
    private boolean noteChanges(Wire.State before, Wire.State after, int version) {
        if (before.getKind() != after.getKind() || !before.getSeat().equals(after.getSeat())) {
            return false;
        }
        PartialStates.differing(before, after).forEach(number -> changedIn.put((int) number, version));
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
