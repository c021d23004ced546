package dev.plesio.server.core.rules.definition;

import static dev.plesio.server.core.rules.definition.DefinitionException.require;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.plesio.protocol.options.Options;
import dev.plesio.protocol.options.Options.Field.Audience;
import dev.plesio.server.core.entity.FieldVisibility;
import dev.plesio.server.core.persistence.PersistenceSchema;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Rejects a state type whose {@code saved} and {@code seen_by} options cannot be honoured. */
record StateChecks(Set<Descriptor> kinds) {

    static void check(KindRegistry registry, Set<String> persistentTypes) {
        StateChecks checks = new StateChecks(new HashSet<>());
        registry.declared().forEach(kind -> checks.kinds.add(kind.prototype().getDescriptorForType()));
        registry.groups().forEach(group -> checks.kinds.add(group.prototype().getDescriptorForType()));
        for (KindRules kind : registry.declared()) {
            boolean saved = kind.isForPlayers() || persistentTypes.contains(kind.name());
            boolean startsEmpty = kind.number() == registry.initialPlayerState().kind();
            checks.check(kind.prototype().getDescriptorForType(), saved, startsEmpty);
        }
        for (GroupRules group : registry.groups()) {
            Descriptor state = group.prototype().getDescriptorForType();
            checks.check(state, persistentTypes.contains(state.getFullName()), true);
        }
    }

    private void check(Descriptor kind, boolean saved, boolean startsEmpty) {
        for (FieldDescriptor field : kind.getFields()) {
            require(
                    saved || !PersistenceSchema.isSaved(field),
                    field.getFullName() + " is saved, but its kind is not marked with Rules.lasting");
            if (field.isRequired()) {
                checkRequired(field, saved, startsEmpty);
            }
            checkInside(field, field, new HashSet<>());
        }
    }

    /** A state cannot be parsed without its required fields, so they must never be left out. */
    private static void checkRequired(FieldDescriptor field, boolean saved, boolean startsEmpty) {
        String fault = field.getFullName() + " is required, but %s. Make it optional.";
        boolean seenByMost = field.getContainingType().getFields().stream()
                .allMatch(other -> FieldVisibility.of(other).compareTo(FieldVisibility.of(field)) <= 0);
        require(!saved || PersistenceSchema.isSaved(field), fault.formatted("saves leave it out"));
        require(!startsEmpty, fault.formatted("this kind starts with an empty state"));
        require(seenByMost, fault.formatted("some clients are sent the state without it"));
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
