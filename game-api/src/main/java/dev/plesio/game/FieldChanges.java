package dev.plesio.game;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.plesio.protocol.options.Options;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state patch of a transaction. Applying it clears some fields of the state, and then merges a message into it.
 * Merging alone could not set a field to zero or shorten a list.
 */
record FieldChanges(List<Integer> cleared, @Nullable Message merged) {
    static final FieldChanges NONE = new FieldChanges(List.of(), null);

    /** Builder methods whose names do not say which fields they set. */
    private static final Set<String> REFLECTIVE_CALLS = Set.of("mergeFrom", "setField", "clearField", "clear");

    FieldChanges replacing(Message values, int first, int[] more) {
        Message.Builder next = builderFor(values);
        List<FieldDescriptor> fields = savedFields(values.getDescriptorForType(), first, more);
        fields.forEach(next::clearField);
        return new FieldChanges(
                Stream.concat(cleared.stream(), fields.stream().map(FieldDescriptor::getNumber))
                        .distinct()
                        .toList(),
                next.mergeFrom(only(fields, values)).buildPartial());
    }

    FieldChanges adding(Message values, int first, int[] more) {
        List<FieldDescriptor> fields = savedFields(values.getDescriptorForType(), first, more);
        for (FieldDescriptor field : fields) {
            if (!field.isRepeated()) {
                throw new IllegalArgumentException(field.getFullName() + " is no list or map: set it with saving");
            }
        }
        return new FieldChanges(
                cleared, builderFor(values).mergeFrom(only(fields, values)).buildPartial());
    }

    /** Merges a message, after clearing the fields that its builder set to zero or cleared. */
    FieldChanges merging(Message values, Optional<List<String>> builderCalls) {
        Descriptor kind = values.getDescriptorForType();
        values.getAllFields().keySet().forEach(FieldChanges::requireSaved);
        List<FieldDescriptor> saved =
                kind.getFields().stream().filter(FieldChanges::isSaved).toList();
        Optional<List<String>> calls = builderCalls.filter(names -> Collections.disjoint(names, REFLECTIVE_CALLS));
        FieldChanges changes = this;
        for (FieldDescriptor field : saved) {
            boolean zero = isZero(values, field);
            if ((zero && calls.isEmpty() && saved.size() > 1) || hasNestedZero(values, field)) {
                throw unnamed(
                        kind, "it cannot be told whether " + field.getFullName() + " was set to zero or left out");
            }
            if (calls.map(names -> hasCall(names, "clear", field) || (zero && hasCall(names, "set", field)))
                    .orElse(zero)) {
                changes = changes.replacing(values.getDefaultInstanceForType(), field.getNumber(), new int[0]);
            }
        }
        if (changes.merged == null && values.getAllFields().isEmpty()) {
            throw unnamed(kind, "this " + kind.getFullName() + " is empty, so it does not say which fields to save");
        }
        return new FieldChanges(
                changes.cleared, changes.builderFor(values).mergeFrom(values).buildPartial());
    }

    private static IllegalArgumentException unnamed(Descriptor kind, String problem) {
        return new IllegalArgumentException(
                problem + ". Name the fields: saving(values, " + kind.getName() + ".…_FIELD_NUMBER)");
    }

    private static boolean isZero(Message values, FieldDescriptor field) {
        return !field.isRepeated() && !field.hasPresence() && !values.hasField(field);
    }

    private static boolean hasNestedZero(Message values, FieldDescriptor field) {
        return !field.isRepeated()
                && values.hasField(field)
                && values.getField(field) instanceof Message nested
                && nested.getDescriptorForType().getFields().stream()
                        .anyMatch(inner -> isZero(nested, inner) || hasNestedZero(nested, inner));
    }

    /** Enums also have a setter that ends in Value, and strings one that ends in Bytes. */
    private static boolean hasCall(List<String> calls, String verb, FieldDescriptor field) {
        String name = verb + field.getName().replace("_", "");
        String variant = switch (field.getJavaType()) {
            case ENUM -> name + "Value";
            case STRING -> name + "Bytes";
            default -> name;
        };
        return calls.stream()
                .map(call -> call.replace("_", ""))
                .anyMatch(call -> call.equalsIgnoreCase(name) || call.equalsIgnoreCase(variant));
    }

    private Message.Builder builderFor(Message values) {
        if (merged == null) {
            return values.newBuilderForType();
        }
        if (merged.getClass() != values.getClass()) {
            throw new IllegalArgumentException("this transaction saves fields of a "
                    + merged.getDescriptorForType().getFullName() + ", and cannot also save those of a "
                    + values.getDescriptorForType().getFullName());
        }
        return merged.toBuilder();
    }

    private static Message only(List<FieldDescriptor> fields, Message values) {
        Message.Builder some = values.newBuilderForType();
        for (FieldDescriptor field : fields) {
            if (field.isRepeated() || values.hasField(field)) {
                some.setField(field, values.getField(field));
            }
        }
        return some.buildPartial();
    }

    private static List<FieldDescriptor> savedFields(Descriptor kind, int first, int[] more) {
        return IntStream.concat(IntStream.of(first), IntStream.of(more))
                .mapToObj(number -> {
                    FieldDescriptor field = kind.findFieldByNumber(number);
                    if (field == null) {
                        throw new IllegalArgumentException(kind.getFullName() + " has no field number " + number);
                    }
                    requireSaved(field);
                    return field;
                })
                .toList();
    }

    private static void requireSaved(FieldDescriptor field) {
        if (!isSaved(field)) {
            throw new IllegalArgumentException(field.getFullName() + " is not marked as saved");
        }
    }

    private static boolean isSaved(FieldDescriptor field) {
        return field.getOptions().getExtension(Options.field).getSaved();
    }
}
