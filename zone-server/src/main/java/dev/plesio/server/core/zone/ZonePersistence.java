package dev.plesio.server.core.zone;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.persistence.SaveCodec;
import dev.plesio.server.core.persistence.SaveWriter;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.saves.v1.Saves;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What outlasts one zone's sleep and the cluster's: its lasting NPCs wherever they are, its lasting doors, and which
 * rules for a first start have run. Without anything lasting in the game, and in an instance, it never asks the store.
 */
public final class ZonePersistence extends SaveWriter {

    public static final class State {
        private final SaveWriter.State writer = new SaveWriter.State();
        /** The lasting NPCs that are not in the world. */
        private final Map<Long, Saves.Zone.Npc> dormant = new LinkedHashMap<>();
        /** By the tiles that they cover. */
        private final Map<Patch, Patch> doors = new LinkedHashMap<>();

        private final Set<String> firstStarts = new LinkedHashSet<>();
        private boolean loaded;
        private boolean awake;
    }

    private final State state;

    private final WorldConfig rules;
    private final ZoneEnvironment environment;
    private final CommandProcessor processor;
    private final SpawnedNpcs spawnedNpcs;
    private final RuleSandbox sandbox;
    private final SaveCodec saveCodec;
    private final ObjLongConsumer<Patch> doorway;
    private final boolean saves;

    /** The doorway puts a patch on the zone's tiles. */
    ZonePersistence(
            State state,
            WorldConfig rules,
            ZoneEnvironment environment,
            CommandProcessor processor,
            SpawnedNpcs spawnedNpcs,
            ObjLongConsumer<Patch> doorway,
            MessageBus bus,
            ReliableEndpoint endpoint,
            Counters counters) {
        super(
                state.writer,
                new Owner(Owner.Type.ZONE, environment.key().toString()),
                rules,
                new ActorAddress.OfZone(environment.key()),
                bus,
                endpoint,
                counters);
        this.state = state;
        this.rules = rules;
        this.environment = environment;
        this.processor = processor;
        this.spawnedNpcs = spawnedNpcs;
        this.doorway = doorway;
        this.sandbox = new RuleSandbox(rules.game().log(), counters::count, rules.tickMs());
        this.saveCodec = new SaveCodec(rules.game(), sandbox);
        this.saves = rules.game().persistence().isInZones()
                && !environment.key().world().isInstance();
    }

    void start(long nowMs) {
        state.awake = true;
        if (state.loaded || !saves) {
            unfold(nowMs);
        }
        touch(nowMs);
    }

    void sleep(long nowMs) {
        state.awake = false;
        if (!saves) {
            state.firstStarts.clear();
        }
        touch(nowMs);
    }

    boolean isAwake() {
        return state.awake;
    }

    /** Whether this start's lasting doors are set, or the game has none. */
    boolean knowsDoors() {
        return state.awake
                && (state.loaded || !saves || !rules.game().persistence().hasDoors());
    }

    /** Something that lasts may have changed. */
    void touch(long nowMs) {
        if (saves) {
            if (isClosed()) {
                open(0, this::load, nowMs);
            }
            markDirty(nowMs);
        }
    }

    /** An NPC of this zone's has left the world: because a rule has removed it, or because the zone fell asleep. */
    void retire(EntityState npc, long nowMs) {
        if (lasts(npc)) {
            Saves.Zone.Npc saved = saveOf(npc, nowMs);
            if (!state.awake || !revive(saved, npc.epoch() + 1, nowMs)) {
                state.dormant.put(npc.id(), saved);
            }
        }
    }

    /** The patch that is to be made for what a rule has asked. */
    Patch settle(ActorMessage.TerrainChange terrainChange, long nowMs) {
        Patch patch = terrainChange.patch();
        if (saves
                && terrainChange.persistence() == ActorMessage.Persistence.LASTING
                && (state.doors.size() < TerrainPatches.MAX_PATCHES || state.doors.containsKey(patch.opened()))) {
            state.doors.put(patch.opened(), patch);
            touch(nowMs);
        }
        return terrainChange.persistence() == ActorMessage.Persistence.DEFAULT
                ? state.doors.getOrDefault(patch.opened(), patch)
                : patch;
    }

    @Override
    protected @Nullable Contents contents(ActorMessage.@Nullable Transact patching, long nowMs) {
        return state.loaded ? snapshot(nowMs) : null;
    }

    @Override
    protected @Nullable Contents unopenedContents(long nowMs) {
        Contents changes = snapshot(nowMs);
        return changes.data().length == 0 ? null : changes;
    }

    private Contents snapshot(long nowMs) {
        Saves.Zone.Builder save =
                Saves.Zone.newBuilder().addAllNpcs(state.dormant.values()).addAllFirstStarts(state.firstStarts);
        spawnedNpcs.all().filter(this::lasts).forEach(npc -> save.addNpcs(saveOf(npc, nowMs)));
        state.doors
                .values()
                .forEach(door -> save.addDoorsBuilder()
                        .setX(door.x())
                        .setY(door.y())
                        .setWidth(door.width())
                        .setHeight(door.height())
                        .setBlocked(door.blocked()));
        return new Contents(save.build().toByteArray(), 0, List.of(), 0);
    }

    private void load(Result.Opened opened, long nowMs) {
        byte[] data = Objects.requireNonNullElse(opened.data(), new byte[0]);
        Saves.Zone save = sandbox.runUntimed("the loading of a zone", () -> Saves.Zone.parseFrom(data));
        if (save == null) {
            return;
        }
        state.loaded = true;
        save.getNpcsList().forEach(npc -> state.dormant.put(npc.getId(), npc));
        state.firstStarts.addAll(save.getFirstStartsList());
        for (Saves.Zone.Door door : save.getDoorsList()) {
            Patch patch = new Patch(door.getX(), door.getY(), door.getWidth(), door.getHeight(), door.getBlocked());
            state.doors.putIfAbsent(patch.opened(), patch);
        }
        if (state.awake) {
            unfold(nowMs);
        }
    }

    private void unfold(long nowMs) {
        state.doors.values().forEach(door -> doorway.accept(door, nowMs));
        state.dormant.values().removeIf(npc -> revive(npc, 0, nowMs));
        rules.game().persistence().firstStarts().forEach((name, rule) -> {
            if (!state.firstStarts.contains(name) && processor.ruleRunner.startFirst(name, rule, nowMs)) {
                state.firstStarts.add(name);
            }
        });
    }

    /** False if it cannot be loaded, or no longer has a place. It then stays in the save. */
    private boolean revive(Saves.Zone.Npc saved, long leastEpoch, long nowMs) {
        Motion standing = SaveCodec.standing(saved.getPose(), nowMs);
        GameplayState gameplay =
                environment.world().terrain().contains(standing.position()) ? saveCodec.npc(saved) : null;
        return gameplay != null
                && spawnedNpcs.spawn(
                        processor.create(
                                new RuleEntity(
                                        saved.getId(),
                                        environment.key().world(),
                                        environment.world().track(standing),
                                        gameplay,
                                        false),
                                Math.max(nowMs, leastEpoch)),
                        nowMs);
    }

    private boolean lasts(EntityState npc) {
        return saves && !npc.gameplay().isRemoved() && saveCodec.isPersistent(npc.gameplay());
    }

    private Saves.Zone.Npc saveOf(EntityState npc, long nowMs) {
        Visibility visibility = npc.gameplay().visibility();
        return Saves.Zone.Npc.newBuilder()
                .setId(npc.id())
                .setPose(SaveCodec.poseOf(npc.track(environment.world()), nowMs))
                .setState(saveCodec.stateOf(npc.gameplay()))
                .setExclusive(visibility.exclusive())
                .addAllListed(visibility.players())
                .build();
    }
}
