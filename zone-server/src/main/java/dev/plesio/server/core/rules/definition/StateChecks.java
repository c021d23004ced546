package dev.plesio.server.core.rules.definition;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.plesio.protocol.options.Options;
import dev.plesio.protocol.options.Options.Field.Audience;
import dev.plesio.server.core.entity.FieldVisibility;
import dev.plesio.server.core.persistence.PersistenceSchema;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Rejects a state type whose {@code saved} and {@code seen_by} options cannot be honoured. */
final class StateChecks {
    private final Set<Descriptor> kinds = new LinkedHashSet<>();

    private StateChecks() {}

    static void check(GameBuilder builder) {
        StateChecks checks = new StateChecks();
        builder.kinds.forEach(kind -> checks.kinds.add(kind.prototype().getDescriptorForType()));
        builder.groups
                .values()
                .forEach(group -> checks.kinds.add(group.prototype().getDescriptorForType()));
        for (Descriptor kind : checks.kinds) {
            boolean forPlayers = builder.kinds.stream()
                    .anyMatch(other -> other.isForPlayers() && other.name().equals(kind.getFullName()));
            boolean saved = forPlayers || builder.persistentTypes.contains(kind.getFullName());
            boolean startsEmpty = builder.groups.containsKey(kind.getFullName())
                    || builder.kinds.stream()
                            .filter(other -> other.isForPlayers())
                            .limit(1)
                            .anyMatch(first -> first.name().equals(kind.getFullName()));
            for (FieldDescriptor field : kind.getFields()) {
                if (PersistenceSchema.isSaved(field) && !saved) {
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

    /** A state cannot be parsed without its required fields, so they must never be left out. */
    private static void checkRequired(FieldDescriptor field, boolean saved, boolean startsEmpty) {
        if (saved && !PersistenceSchema.isSaved(field)) {
            throw required(field, "saves leave it out");
        }
        if (startsEmpty) {
            throw required(field, "this kind starts with an empty state");
        }
        if (field.getContainingType().getFields().stream()
                .anyMatch(other -> FieldVisibility.of(other).compareTo(FieldVisibility.of(field)) > 0)) {
            throw required(field, "some clients are sent the state without it");
        }
    }

    private static DefinitionException required(FieldDescriptor field, String conflict) {
        return new DefinitionException(field.getFullName() + " is required, but " + conflict + ". Make it optional.");
    }

    /**
     * A top-level field is sent and saved as a whole, so the options inside a nested message must agree with that
     * field's. If the nested message is itself a kind, its options are meant for its own entities, and are rejected
     * only where they would reveal a secret or lose a value.
     */
    private void checkInside(FieldDescriptor outer, FieldDescriptor field, Set<Descriptor> seen) {
        if (field.getJavaType() != FieldDescriptor.JavaType.MESSAGE || !seen.add(field.getMessageType())) {
            return;
        }
        List<FieldDescriptor> parts = field.getMessageType().getFields();
        boolean isKind = kinds.contains(field.getMessageType());
        boolean hasOptions = parts.stream().anyMatch(part -> part.getOptions().hasExtension(Options.field));
        boolean savesSome = parts.stream().anyMatch(PersistenceSchema::isSaved);
        Audience audience = FieldVisibility.of(outer);
        for (FieldDescriptor part : parts) {
            if (PersistenceSchema.isSaved(part) && !PersistenceSchema.isSaved(outer)) {
                throw conflict(part, "saved", outer, "not saved");
            }
            if (savesSome && !isKind && !PersistenceSchema.isSaved(part) && PersistenceSchema.isSaved(outer)) {
                throw conflict(part, "not saved", outer, "saved whole");
            }
            int wider = FieldVisibility.of(part).compareTo(audience);
            if (wider < 0 ? hasOptions : wider > 0 && !isKind) {
                throw conflict(part, "seen by " + FieldVisibility.of(part), outer, "sent whole to " + audience);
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
