package dev.plesio.server.game;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.plesio.game.Place;
import dev.plesio.game.Rules;
import dev.plesio.protocol.options.Options;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.States;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.saves.v1.Saves;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** What a game has marked as saved, and the way of a state and its timers into a save and back. Immutable. */
public final class Lasting {
    /** A saved state, brought up to this version of the game. */
    record Loaded(Message state, Agenda agenda, int edition) {}

    private final Edition edition;
    private final Set<String> types;
    private final List<String> doors;
    private final Map<String, Rules.ZoneRule> firstStarts;
    private final Map<String, BiFunction<ByteString, Integer, Message>> migrations;
    private final boolean inZones;

    /** For each kind, a partial state that takes away all that is not saved. */
    private final Map<Class<?>, Wire.State> unsaved = new HashMap<>();

    Lasting(Definition definition) {
        this.edition = definition.edition();
        this.types = Set.copyOf(definition.lastingTypes);
        this.doors = List.copyOf(definition.lastingDoors);
        this.firstStarts = Collections.unmodifiableMap(new LinkedHashMap<>(definition.firstStarts));
        this.migrations = Map.copyOf(definition.migrations);
        this.inZones = hasDoors()
                || !firstStarts.isEmpty()
                || definition.kinds.stream().anyMatch(kind -> !kind.forPlayers && has(kind.name()));
        definition.kinds.forEach(kind -> learn(kind.prototype));
        definition.groups.values().forEach(group -> learn(group.prototype));
        for (String type : definition.lastingTypes) {
            if (definition.kinds.stream().noneMatch(kind -> kind.name().equals(type) || kind.handlers.handles(type))
                    && !definition.groups.containsKey(type)
                    && definition.groups.values().stream().noneMatch(group -> group.handlers.handles(type))) {
                throw new DefinitionException(
                        type + " is marked as lasting, but is no kind, and no kind has a rule for it");
            }
        }
    }

    /** Whether zones have anything to save. If not, they never ask the store. */
    public boolean isInZones() {
        return inZones;
    }

    public boolean hasDoors() {
        return !doors.isEmpty();
    }

    public Map<String, Rules.ZoneRule> firstStarts() {
        return firstStarts;
    }

    static boolean isSaved(FieldDescriptor field) {
        return field.getOptions().getExtension(Options.field).getSaved();
    }

    public boolean has(KindRules kind) {
        return inZones && has(kind.name());
    }

    public boolean has(String type) {
        return types.contains(type);
    }

    boolean isDoor(Place place) {
        return doors.stream().anyMatch(place::is);
    }

    /** Fields that this version does not know are kept: a newer one has saved them. */
    Saves.State save(Message prototype, ByteString fields, Agenda agenda, int stateEdition) {
        Saves.State.Builder saved = Saves.State.newBuilder()
                .setVersion(stateEdition)
                .setOldestCompatible(Math.min(stateEdition, edition.oldestCompatible()));
        Wire.State dropped = unsaved.get(prototype.getClass());
        if (dropped != null) {
            saved.setKind(prototype.getDescriptorForType().getFullName()).setFields(States.merge(fields, dropped));
        }
        for (Agenda.Timer timer : agenda.timers()) {
            if (has(timer.message().type())) {
                saved.addTimersBuilder()
                        .setDueMs(timer.dueMs())
                        .setId(timer.id())
                        .setType(timer.message().type())
                        .setMessage(ByteString.copyFrom(timer.message().encoded()));
            }
        }
        return saved.build();
    }

    /** Runs the game's migrations, and so may throw anything. */
    Loaded load(Saves.State saved, Message prototype) throws InvalidProtocolBufferException {
        if (saved.getOldestCompatible() > edition.version()) {
            throw new IllegalStateException("version " + saved.getVersion()
                    + " of the game has saved this, and this is version " + edition.version());
        }
        Parser<? extends Message> parser = saved.getVersion() < edition.version()
                ? DiscardUnknownFieldsParser.wrap(prototype.getParserForType())
                : prototype.getParserForType();
        List<Agenda.Timer> timers = saved.getTimersList().stream()
                .map(timer -> new Agenda.Timer(
                        timer.getDueMs(),
                        new Packed(
                                timer.getType(),
                                migrated(timer.getType(), timer.getMessage(), saved.getVersion())
                                        .toByteArray()),
                        0,
                        timer.getId()))
                .toList();
        return new Loaded(
                parser.parseFrom(migrated(saved.getKind(), saved.getFields(), saved.getVersion())),
                new Agenda(timers, List.of(), List.of(), 0),
                Math.max(saved.getVersion(), edition.version()));
    }

    private ByteString migrated(String type, ByteString saved, int version) {
        BiFunction<ByteString, Integer, Message> migration = migrations.get(type);
        return migration == null || version >= edition.version()
                ? saved
                : migration.apply(saved, version).toByteString();
    }

    private void learn(Message prototype) {
        Descriptor kind = prototype.getDescriptorForType();
        Wire.State.Builder dropped = Wire.State.newBuilder();
        for (FieldDescriptor field : kind.getFields()) {
            if (!isSaved(field)) {
                dropped.addCleared(field.getNumber());
            }
        }
        unsaved.put(prototype.getClass(), dropped.build());
    }
}
