package dev.plesio.server.game;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.plesio.protocol.options.Options;
import dev.plesio.protocol.options.Options.Field.Audience;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Refuses a kind of state whose fields could not be saved or shown as they are declared. */
final class StateChecks {
    private final Set<Descriptor> kinds = new LinkedHashSet<>();

    private StateChecks() {}

    static void check(Definition definition) {
        StateChecks checks = new StateChecks();
        definition.kinds.forEach(kind -> checks.kinds.add(kind.prototype.getDescriptorForType()));
        definition.groups.values().forEach(group -> checks.kinds.add(group.prototype.getDescriptorForType()));
        for (Descriptor kind : checks.kinds) {
            boolean forPlayers = definition.kinds.stream()
                    .anyMatch(other -> other.forPlayers && other.name().equals(kind.getFullName()));
            boolean saved = forPlayers || definition.lastingTypes.contains(kind.getFullName());
            boolean startsEmpty = definition.groups.containsKey(kind.getFullName())
                    || definition.kinds.stream()
                            .filter(other -> other.forPlayers)
                            .limit(1)
                            .anyMatch(first -> first.name().equals(kind.getFullName()));
            for (FieldDescriptor field : kind.getFields()) {
                if (Lasting.isSaved(field) && !saved) {
                    throw new DefinitionException(
                            field.getFullName() + " is saved, but its kind is not marked with Rules.lasting");
                }
                if (field.isRequired()) {
                    checkRequired(field, saved, startsEmpty);
                }
                checks.checkInside(field, field, new HashSet<>());
            }
        }
    }

    /** A state without one of its required fields cannot be parsed. */
    private static void checkRequired(FieldDescriptor field, boolean saved, boolean startsEmpty) {
        if (saved && !Lasting.isSaved(field)) {
            throw required(field, "saves leave it out");
        }
        if (startsEmpty) {
            throw required(field, "this kind starts with an empty state");
        }
        if (field.getContainingType().getFields().stream()
                .anyMatch(other -> Audiences.of(other).compareTo(Audiences.of(field)) > 0)) {
            throw required(field, "some clients are sent the state without it");
        }
    }

    private static DefinitionException required(FieldDescriptor field, String conflict) {
        return new DefinitionException(field.getFullName() + " is required, but " + conflict + ". Make it optional.");
    }

    /**
     * A field of a state is sent whole and saved whole, so the options of a message inside it must agree with its own.
     * Those of a kind are there for its own entities, and are refused only where a secret would be shown or a value lost.
     */
    private void checkInside(FieldDescriptor outer, FieldDescriptor field, Set<Descriptor> seen) {
        if (field.getJavaType() != FieldDescriptor.JavaType.MESSAGE || !seen.add(field.getMessageType())) {
            return;
        }
        List<FieldDescriptor> parts = field.getMessageType().getFields();
        boolean isKind = kinds.contains(field.getMessageType());
        boolean hasOptions = parts.stream().anyMatch(part -> part.getOptions().hasExtension(Options.field));
        boolean savesSome = parts.stream().anyMatch(Lasting::isSaved);
        Audience audience = Audiences.of(outer);
        for (FieldDescriptor part : parts) {
            if (Lasting.isSaved(part) && !Lasting.isSaved(outer)) {
                throw conflict(part, "saved", outer, "not saved");
            }
            if (savesSome && !isKind && !Lasting.isSaved(part) && Lasting.isSaved(outer)) {
                throw conflict(part, "not saved", outer, "saved whole");
            }
            int wider = Audiences.of(part).compareTo(audience);
            if (wider < 0 ? hasOptions : wider > 0 && !isKind) {
                throw conflict(part, "seen by " + Audiences.of(part), outer, "sent whole to " + audience);
            }
            checkInside(outer, part, seen);
        }
    }

    private static DefinitionException conflict(
            FieldDescriptor part, String is, FieldDescriptor outer, String outerIs) {
        return new DefinitionException(part.getFullName() + " is " + is + ", but lies in " + outer.getFullName()
                + ", which is " + outerIs + ". Put the options on that field alone.");
    }
}
