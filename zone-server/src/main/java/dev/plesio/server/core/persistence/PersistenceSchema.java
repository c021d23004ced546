package dev.plesio.server.core.persistence;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.plesio.game.Place;
import dev.plesio.game.Rules;
import dev.plesio.protocol.options.Options;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.rules.definition.DefinitionException;
import dev.plesio.server.core.rules.definition.GameManifest;
import dev.plesio.server.core.rules.definition.KindRegistry;
import dev.plesio.server.core.rules.definition.KindRules;
import dev.plesio.server.saves.v1.Saves;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** What a game has marked as persistent, and how a state and its timers are converted to a save and back. Immutable. */
public final class PersistenceSchema {
    /** A saved state, brought up to this version of the game. */
    public record Loaded(Message state, PendingTimers timers, int edition) {}

    /**
     * What a game has declared about saving.
     *
     * @param types the kinds and timer messages that are persistent
     * @param doors the names or classes of the places whose doors are persistent
     * @param firstStarts the {@code onFirstStart} rules by name, in the order of their declaration
     * @param migrations by type, a function from the saved bytes and their version to the current message
     * @param records the default instance of each type of record, by its name
     */
    public record Declarations(
            Set<String> types,
            List<String> doors,
            Map<String, Rules.ZoneRule> firstStarts,
            Map<String, BiFunction<ByteString, Integer, Message>> migrations,
            Map<String, Message> records) {}

    private final GameManifest manifest;
    private final Declarations declared;
    private final boolean inZones;
    private final boolean hasObstacles;

    /** For each kind, the numbers of the fields that are not saved. */
    private final Map<Class<?>, List<Integer>> unsaved = new HashMap<>();

    public PersistenceSchema(GameManifest manifest, Declarations declared, KindRegistry kinds) {
        this.manifest = manifest;
        this.declared = declared;
        this.hasObstacles =
                hasDoors() || kinds.declared().stream().anyMatch(kind -> kind.shape() != null && has(kind.name()));
        this.inZones = hasDoors()
                || !firstStarts().isEmpty()
                || kinds.declared().stream().anyMatch(kind -> !kind.isForPlayers() && has(kind.name()));
        kinds.declared().forEach(kind -> learn(kind.prototype()));
        kinds.groups().forEach(group -> learn(group.prototype()));
        for (String type : declared.types()) {
            if (kinds.named(type).isEmpty() && kinds.groupNamed(type).isEmpty() && !kinds.anyHandles(type)) {
                throw new DefinitionException(
                        type + " is marked as lasting, but is no kind, and no kind has a rule for it");
            }
        }
    }

    /** Whether zones have anything to save. If not, they never ask the store. */
    public boolean isInZones() {
        return inZones;
    }

    /** Whether something that a zone loads can block a player: a lasting door, or a lasting solid. */
    public boolean hasObstacles() {
        return hasObstacles;
    }

    private boolean hasDoors() {
        return !declared.doors.isEmpty();
    }

    public Map<String, Rules.ZoneRule> firstStarts() {
        return declared.firstStarts;
    }

    /** The default instance of each type of record, sorted by name. */
    public Map<String, Message> records() {
        return declared.records;
    }

    public static boolean isSaved(FieldDescriptor field) {
        return field.getOptions().getExtension(Options.field).getSaved();
    }

    public boolean has(KindRules kind) {
        return inZones && has(kind.name());
    }

    public boolean has(String type) {
        return declared.types.contains(type);
    }

    public boolean isDoor(Place place) {
        return declared.doors.stream().anyMatch(place::is);
    }

    /** Fields that this version does not know are kept: a newer one has saved them. */
    public Saves.State save(Message prototype, ByteString fields, PendingTimers timers, int stateEdition) {
        Saves.State.Builder saved = Saves.State.newBuilder()
                .setVersion(stateEdition)
                .setOldestCompatible(Math.min(stateEdition, manifest.oldestCompatible()));
        List<Integer> dropped = unsaved.get(prototype.getClass());
        if (dropped != null) {
            saved.setKind(prototype.getDescriptorForType().getFullName())
                    .setFields(StatePatches.without(dropped, fields));
        }
        for (PendingTimers.Timer timer : timers.timers()) {
            if (has(timer.message().type())) {
                saved.addTimers(PaidTimers.save(timer));
            }
        }
        return saved.build();
    }

    /** Runs the game's migrations, and so may throw anything. */
    public Loaded load(Saves.State saved, Message prototype) throws InvalidProtocolBufferException {
        Parser<? extends Message> parser = parserFor(prototype, saved.getVersion(), saved.getOldestCompatible());
        List<PendingTimers.Timer> timers = new ArrayList<>();
        for (Saves.Timer timer : saved.getTimersList()) {
            byte[] message = migrated(timer.getType(), timer.getMessage(), saved.getVersion())
                    .toByteArray();
            timers.add(new PendingTimers.Timer(
                    timer.getDueMs(), new EncodedMessage(timer.getType(), message), 0, timer.getId()));
        }
        return new Loaded(
                parser.parseFrom(migrated(saved.getKind(), saved.getFields(), saved.getVersion())),
                new PendingTimers(List.copyOf(timers), List.of(), List.of(), 0),
                Math.max(saved.getVersion(), manifest.version()));
    }

    /** Brings a record's data up to this version of the game. Runs the game's migration, and so may throw anything. */
    public Message loadRecord(String type, ByteString data, int version, int oldestCompatible)
            throws InvalidProtocolBufferException {
        Message prototype = Objects.requireNonNull(declared.records.get(type));
        return parserFor(prototype, version, oldestCompatible).parseFrom(migrated(type, data, version));
    }

    private Parser<? extends Message> parserFor(Message prototype, int version, int oldestCompatible) {
        if (oldestCompatible > manifest.version()) {
            throw new IllegalStateException(
                    "version " + version + " of the game has saved this, and this is version " + manifest.version());
        }
        return version < manifest.version()
                ? DiscardUnknownFieldsParser.wrap(prototype.getParserForType())
                : prototype.getParserForType();
    }

    private ByteString migrated(String type, ByteString saved, int version) {
        BiFunction<ByteString, Integer, Message> migration = declared.migrations.get(type);
        return migration == null || version >= manifest.version()
                ? saved
                : migration.apply(saved, version).toByteString();
    }

    private void learn(Message prototype) {
        Stream<FieldDescriptor> fields = prototype.getDescriptorForType().getFields().stream();
        unsaved.put(
                prototype.getClass(),
                fields.filter(field -> !isSaved(field))
                        .map(FieldDescriptor::getNumber)
                        .toList());
    }
}
