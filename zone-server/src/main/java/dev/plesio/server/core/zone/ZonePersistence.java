package dev.plesio.server.core.zone;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.persistence.SaveCodec;
import dev.plesio.server.core.persistence.SaveWriter;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.rules.runtime.RuleRunner;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import dev.plesio.server.saves.v1.Saves;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What survives a zone's sleep and a restart: the persistent NPCs that it has spawned, wherever they are, its
 * persistent doors, and which first-start rules have run. It never asks the store in an instance, or if the game has
 * nothing persistent in zones.
 */
final class ZonePersistence extends SaveWriter {

    static final class State {
        private final SaveWriter.State writer = new SaveWriter.State();
        /** The persistent NPCs that are not in the world. */
        private final Map<Long, Saves.Zone.Npc> dormant = new LinkedHashMap<>();
        /** By the tiles that they cover. */
        private final Map<Patch, Patch> doors = new LinkedHashMap<>();

        private final Set<String> firstStarts = new LinkedHashSet<>();
        private boolean loaded;
        private boolean awake;
    }

    private final State state;

    private final ZoneEnvironment environment;
    private final RuleRunner ruleRunner;
    private final SpawnedNpcs spawnedNpcs;

    private final SaveCodec saveCodec;
    private final TerrainPatches terrainPatches;
    private final boolean saves;

    ZonePersistence(State state, ZoneServices services, SpawnedNpcs spawnedNpcs, TerrainPatches terrainPatches) {
        super(
                state.writer,
                services.actor(),
                Owner.zone(services.environment().key().toString()));
        this.state = state;
        this.environment = services.environment();
        this.ruleRunner = services.ruleRunner();
        this.spawnedNpcs = spawnedNpcs;
        this.terrainPatches = terrainPatches;
        this.saveCodec = new SaveCodec(config, config.game().log(), counters);
        this.saves = config.game().persistence().isInZones()
                && !environment.key().world().isInstance();
    }

    void start(long nowMs) {
        state.awake = true;
        if (state.loaded || !saves) {
            restoreWorld(nowMs);
        }
        changed(nowMs);
    }

    void sleep(long nowMs) {
        state.awake = false;
        if (!saves) {
            state.firstStarts.clear();
        }
        changed(nowMs);
    }

    /** Whether the persistent doors have been set since the zone started, or the game has none. */
    boolean knowsDoors() {
        return state.awake
                && (state.loaded || !saves || !config.game().persistence().hasDoors());
    }

    @Override
    public void resume(long nowMs) {
        if (isOpening()) {
            open(0, this::load, nowMs);
        }
        super.resume(nowMs);
    }

    /** The first-start rules that have run, if the store does not keep them. */
    List<String> unsavedFirstStarts() {
        return saves ? List.of() : List.copyOf(state.firstStarts);
    }

    void recoverFirstStarts(List<String> names) {
        state.firstStarts.addAll(names);
    }

    /** Something persistent may have changed. */
    void changed(long nowMs) {
        if (saves) {
            if (isClosed()) {
                open(0, this::load, nowMs);
            }
            markDirty(nowMs);
        }
    }

    /** One of the zone's NPCs has left the world, because a rule has removed it or because the zone fell asleep. */
    void onNpcRemoved(EntityState npc, long nowMs) {
        if (isPersistent(npc)) {
            Saves.Zone.Npc saved = saveOf(npc, nowMs);
            if (!state.awake || !respawn(saved, npc.epoch() + 1, nowMs)) {
                state.dormant.put(npc.id(), saved);
            }
        }
    }

    /** Records a rule's change of a door, and returns the patch to apply. A saved door overrides a rule's default. */
    Patch resolve(ActorMessage.TerrainChange terrainChange, long nowMs) {
        Patch patch = terrainChange.patch();
        if (saves
                && terrainChange.persistence() == ActorMessage.Persistence.PERSISTENT
                && (state.doors.size() < TerrainPatches.MAX_PATCHES || state.doors.containsKey(patch.opened()))) {
            state.doors.put(patch.opened(), patch);
            changed(nowMs);
        }
        return terrainChange.persistence() == ActorMessage.Persistence.DEFAULT
                ? state.doors.getOrDefault(patch.opened(), patch)
                : patch;
    }

    @Override
    protected @Nullable Contents contents(ActorMessage.@Nullable Transact patching, long nowMs) {
        return state.loaded ? encode(nowMs) : null;
    }

    @Override
    protected @Nullable Contents unopenedContents(long nowMs) {
        Contents changes = encode(nowMs);
        return changes.data().length == 0 ? null : changes;
    }

    private Contents encode(long nowMs) {
        Saves.Zone.Builder save =
                Saves.Zone.newBuilder().addAllNpcs(state.dormant.values()).addAllFirstStarts(state.firstStarts);
        spawnedNpcs.all().filter(this::isPersistent).forEach(npc -> save.addNpcs(saveOf(npc, nowMs)));
        for (Patch door : state.doors.values()) {
            save.addDoorsBuilder()
                    .setX(door.x())
                    .setY(door.y())
                    .setWidth(door.width())
                    .setHeight(door.height())
                    .setBlocked(door.blocked());
        }
        return new Contents(save.build().toByteArray(), 0, List.of(), 0);
    }

    private void load(Result.Opened opened, long nowMs) {
        Saves.Zone save = saveCodec.parse("a zone", Saves.Zone.parser(), opened);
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
            restoreWorld(nowMs);
        }
    }

    private void restoreWorld(long nowMs) {
        state.doors.values().forEach(door -> terrainPatches.patch(door, nowMs));
        state.dormant.values().removeIf(npc -> respawn(npc, 0, nowMs));
        config.game().persistence().firstStarts().forEach((name, rule) -> {
            if (!state.firstStarts.contains(name) && ruleRunner.runFirstStart(name, rule, nowMs)) {
                state.firstStarts.add(name);
            }
        });
    }

    /** False if it cannot be loaded, or no longer has a place. It then stays in the save. */
    private boolean respawn(Saves.Zone.Npc saved, long leastEpoch, long nowMs) {
        Motion standing = SaveCodec.standing(saved.getPose(), nowMs);
        GameplayState gameplay =
                environment.world().terrain().contains(standing.position()) ? saveCodec.npc(saved) : null;
        if (gameplay == null) {
            return false;
        }
        RuleEntity npc = new RuleEntity(
                saved.getId(), environment.key().world(), environment.world().track(standing), gameplay, false);
        return spawnedNpcs.spawn(npc, Math.max(nowMs, leastEpoch), nowMs);
    }

    private boolean isPersistent(EntityState npc) {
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
