package dev.plesio.protocol.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.plesio.protocol.v1.Wire;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Delta compression of entity states: a partial {@code State} carries only the fields that changed. This works on the
 * encoded top-level fields, by number, so it needs no descriptor. A oneof needs no special handling, since its previous
 * case is cleared like any other field.
 */
public final class PartialStates {
    /** The key of any malformed bytes at the end of a state. They stay last, so that the game's parser refuses them. */
    private static final int UNREADABLE = Integer.MAX_VALUE;

    private PartialStates() {}

    /** The delta from one full state to another. If the kind has changed, it is the full new state. */
    public static Wire.State change(Wire.State before, Wire.State after) {
        return before.getKind() == after.getKind() ? part(after, differing(before, after)) : after;
    }

    /** The numbers of the fields in which two whole states differ. */
    public static Set<Integer> differing(Wire.State one, Wire.State other) {
        Map<Integer, ByteString> ones = split(one.getFields());
        Map<Integer, ByteString> others = split(other.getFields());
        Set<Integer> numbers = new TreeSet<>(ones.keySet());
        numbers.addAll(others.keySet());
        numbers.removeIf(number -> Objects.equals(ones.get(number), others.get(number)));
        return numbers;
    }

    /** A partial state that sets the fields with these numbers to what they are in a whole one. */
    public static Wire.State part(Wire.State whole, Collection<Integer> numbers) {
        NavigableMap<Integer, ByteString> fields = split(whole.getFields());
        fields.keySet().retainAll(numbers);
        return Wire.State.newBuilder()
                .setKind(whole.getKind())
                .setPartial(true)
                .setFields(ByteString.copyFrom(fields.values()))
                .addAllCleared(numbers.stream()
                        .filter(number -> !fields.containsKey(number))
                        .toList())
                .build();
    }

    /** The fields after a partial state. They are in the order of their numbers, so equal states have equal bytes. */
    public static ByteString merge(ByteString before, Wire.State partial) {
        NavigableMap<Integer, ByteString> fields = split(before);
        partial.getClearedList().forEach(fields::remove);
        fields.putAll(split(partial.getFields()));
        // Flatten it, or a long-lived state would keep a piece of every earlier one in memory.
        return ByteString.copyFrom(ByteString.copyFrom(fields.values()).toByteArray());
    }

    /** Splits a message by field number. Each value has its tag, and all elements if the field is repeated. */
    private static NavigableMap<Integer, ByteString> split(ByteString message) {
        NavigableMap<Integer, ByteString> fields = new TreeMap<>();
        CodedInputStream in = message.newCodedInput();
        int start = 0;
        try {
            for (int tag = in.readTag(); tag != 0 && in.skipField(tag); tag = in.readTag()) {
                int end = in.getTotalBytesRead();
                fields.merge(WireFormat.getTagFieldNumber(tag), message.substring(start, end), ByteString::concat);
                start = end;
            }
        } catch (IOException e) {
            fields.put(UNREADABLE, message.substring(start));
        }
        return fields;
    }
}
