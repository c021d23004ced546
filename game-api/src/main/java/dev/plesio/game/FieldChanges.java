package dev.plesio.game;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.plesio.protocol.options.Options;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state patch of a transaction. Applying it clears some fields of the state, and then merges a message into it.
 * Merging alone could not set a field to zero or shorten a list.
 */
record FieldChanges(List<Integer> cleared, @Nullable Message merged) {
    static final FieldChanges NONE = new FieldChanges(List.of(), null);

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

    FieldChanges merging(Message values) {
        Descriptor kind = values.getDescriptorForType();
        if (values.getAllFields().isEmpty()) {
            List<FieldDescriptor> saved =
                    kind.getFields().stream().filter(FieldChanges::isSaved).toList();
            if (saved.size() != 1 || saved.get(0).isRepeated() || saved.get(0).hasPresence()) {
                throw new IllegalArgumentException("this " + kind.getFullName() + " is empty, so it does not say which"
                        + " fields to save. Name them: saving(values, " + kind.getName() + ".…_FIELD_NUMBER)");
            }
            return replacing(values, saved.get(0).getNumber(), new int[0]);
        }
        values.getAllFields().keySet().forEach(FieldChanges::requireSaved);
        return new FieldChanges(cleared, builderFor(values).mergeFrom(values).buildPartial());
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
