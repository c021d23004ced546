package dev.plesio.server.world;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.server.game.Body;
import dev.plesio.server.game.Effigies;
import dev.plesio.server.game.Guard;
import dev.plesio.server.game.Persona;
import dev.plesio.server.game.Stage;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.saves.v1.Saves;
import dev.plesio.server.store.Owner;
import dev.plesio.server.store.Result;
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
final class Heritage implements Archive.Source {

    record Bag(
            Archive.Bag archive,
            List<byte[]> dormant,
            List<Patch> doors,
            List<String> firstStarts,
            boolean loaded,
            boolean awake) {}

    final Archive archive;

    private final WorldRules rules;
    private final Stage stage;
    private final Judge judge;
    private final Brood brood;
    private final Guard guard;
    private final Effigies effigies;
    private final ObjLongConsumer<Patch> doorway;
    private final boolean saves;

    /** The lasting NPCs that are not in the world. */
    private final Map<Long, Saves.Zone.Npc> dormant = new LinkedHashMap<>();

    /** By the tiles that they cover. */
    private final Map<Patch, Patch> doors = new LinkedHashMap<>();

    private final Set<String> firstStarts = new LinkedHashSet<>();
    private boolean loaded;
    private boolean awake;

    /** The doorway puts a patch on the zone's tiles. */
    Heritage(
            WorldRules rules,
            Stage stage,
            Judge judge,
            Brood brood,
            ObjLongConsumer<Patch> doorway,
            Post post,
            Courier courier,
            Counters counters) {
        this.rules = rules;
        this.stage = stage;
        this.judge = judge;
        this.brood = brood;
        this.doorway = doorway;
        this.guard = new Guard(rules.game().log(), counters::count, rules.tickMs());
        this.effigies = new Effigies(rules.game(), guard);
        this.saves = rules.game().lasting().isInZones() && !stage.key().world().isInstance();
        this.archive = new Archive(
                new Owner(Owner.Type.ZONE, stage.key().toString()),
                this,
                rules,
                new Teller(new Mailbox.OfZone(stage.key()), post, counters),
                courier,
                counters);
    }

    void start(long nowMs) {
        awake = true;
        if (loaded || !saves) {
            unfold(nowMs);
        }
        touch(nowMs);
    }

    void sleep(long nowMs) {
        awake = false;
        if (!saves) {
            firstStarts.clear();
        }
        touch(nowMs);
    }

    /** Whether this start's lasting doors are set, or the game has none. */
    boolean knowsDoors() {
        return awake && (loaded || !saves || !rules.game().lasting().hasDoors());
    }

    /** Something that lasts may have changed. */
    void touch(long nowMs) {
        if (saves) {
            if (archive.isClosed()) {
                archive.open(0, this::load, nowMs);
            }
            archive.touch(nowMs);
        }
    }

    /** An NPC of this zone's has left the world: because a rule has removed it, or because the zone fell asleep. */
    void retire(Avatar npc, long nowMs) {
        if (lasts(npc)) {
            Saves.Zone.Npc saved = saveOf(npc, nowMs);
            if (!awake || !revive(saved, npc.epoch() + 1, nowMs)) {
                dormant.put(npc.id(), saved);
            }
        }
    }

    /** The patch that is to be made for what a rule has asked. */
    Patch settle(Parcel.Repatch repatch, long nowMs) {
        Patch patch = repatch.patch();
        if (saves
                && repatch.permanence() == Parcel.Permanence.LASTING
                && (doors.size() < Doors.MAX_PATCHES || doors.containsKey(patch.opened()))) {
            doors.put(patch.opened(), patch);
            touch(nowMs);
        }
        return repatch.permanence() == Parcel.Permanence.DEFAULT ? doors.getOrDefault(patch.opened(), patch) : patch;
    }

    @Override
    public Archive.@Nullable Contents contents(Parcel.@Nullable Transact amending, long nowMs) {
        return loaded ? snapshot(nowMs) : null;
    }

    @Override
    public Archive.@Nullable Contents unopenedContents(long nowMs) {
        Archive.Contents changes = snapshot(nowMs);
        return changes.data().length == 0 ? null : changes;
    }

    private Archive.Contents snapshot(long nowMs) {
        Saves.Zone.Builder save =
                Saves.Zone.newBuilder().addAllNpcs(dormant.values()).addAllFirstStarts(firstStarts);
        brood.all().filter(this::lasts).forEach(npc -> save.addNpcs(saveOf(npc, nowMs)));
        doors.values()
                .forEach(door -> save.addDoorsBuilder()
                        .setX(door.x())
                        .setY(door.y())
                        .setWidth(door.width())
                        .setHeight(door.height())
                        .setBlocked(door.blocked()));
        return new Archive.Contents(save.build().toByteArray(), 0, List.of(), 0);
    }

    private void load(Result.Opened opened, long nowMs) {
        byte[] data = Objects.requireNonNullElse(opened.data(), new byte[0]);
        Saves.Zone save = guard.runUntimed("the loading of a zone", () -> Saves.Zone.parseFrom(data));
        if (save == null) {
            return;
        }
        loaded = true;
        save.getNpcsList().forEach(npc -> dormant.put(npc.getId(), npc));
        firstStarts.addAll(save.getFirstStartsList());
        for (Saves.Zone.Door door : save.getDoorsList()) {
            Patch patch = new Patch(door.getX(), door.getY(), door.getWidth(), door.getHeight(), door.getBlocked());
            doors.putIfAbsent(patch.opened(), patch);
        }
        if (awake) {
            unfold(nowMs);
        }
    }

    private void unfold(long nowMs) {
        doors.values().forEach(door -> doorway.accept(door, nowMs));
        dormant.values().removeIf(npc -> revive(npc, 0, nowMs));
        rules.game().lasting().firstStarts().forEach((name, rule) -> {
            if (!firstStarts.contains(name) && judge.referee.startFirst(name, rule, nowMs)) {
                firstStarts.add(name);
            }
        });
    }

    /** False if it cannot be loaded, or no longer has a place. It then stays in the save. */
    private boolean revive(Saves.Zone.Npc saved, long leastEpoch, long nowMs) {
        Motion standing = Effigies.standing(saved.getPose(), nowMs);
        Persona persona = stage.world().terrain().contains(standing.position()) ? effigies.npc(saved) : null;
        return persona != null
                && brood.spawn(
                        judge.create(
                                new Body(
                                        saved.getId(),
                                        stage.key().world(),
                                        stage.world().track(standing),
                                        persona,
                                        false),
                                Math.max(nowMs, leastEpoch)),
                        nowMs);
    }

    private boolean lasts(Avatar npc) {
        return saves && !npc.persona().isRemoved() && effigies.isLasting(npc.persona());
    }

    private Saves.Zone.Npc saveOf(Avatar npc, long nowMs) {
        Visibility visibility = npc.persona().visibility();
        return Saves.Zone.Npc.newBuilder()
                .setId(npc.id())
                .setPose(Effigies.poseOf(npc.track(stage.world()), nowMs))
                .setState(effigies.stateOf(npc.persona()))
                .setExclusive(visibility.exclusive())
                .addAllListed(visibility.players())
                .build();
    }

    Bag pack() {
        return new Bag(
                archive.pack(),
                dormant.values().stream().map(Saves.Zone.Npc::toByteArray).toList(),
                List.copyOf(doors.values()),
                List.copyOf(firstStarts),
                loaded,
                awake);
    }

    void unpack(Bag bag) {
        archive.unpack(bag.archive);
        bag.dormant.stream()
                .map(npc -> Luggage.parse(Saves.Zone.Npc.parser(), npc))
                .forEach(npc -> dormant.put(npc.getId(), npc));
        bag.doors.forEach(door -> doors.put(door.opened(), door));
        firstStarts.addAll(bag.firstStarts);
        loaded = bag.loaded;
        awake = bag.awake;
    }
}
