package dev.plesio.server.core.rules.runtime;

import com.google.protobuf.Message;
import dev.plesio.game.Entity;
import dev.plesio.game.Npc;
import dev.plesio.game.Place;
import dev.plesio.game.Player;
import dev.plesio.game.Surroundings;
import dev.plesio.game.Transaction;
import dev.plesio.game.Visibility;
import dev.plesio.game.World;
import dev.plesio.game.Zone;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Geometry;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.entity.PersistentRefs;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientAction;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.persistence.StatePatches;
import dev.plesio.server.core.persistence.store.Area;
import dev.plesio.server.core.rules.definition.Handlers;
import dev.plesio.server.core.rules.query.SpatialQueries;
import dev.plesio.server.core.rules.solids.Doors;
import dev.plesio.server.core.rules.solids.SolidShape;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.saves.v1.Saves;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link Zone} that one run of a rule sees. */
final class ZoneRuleContext extends RuleContext implements Zone {

    private static final int MAX_SPAWNS = 10_000;
    private static final int MAX_PATCH_TILES = 32;

    /** Shrinks a box slightly, so that one drawn exactly along tile edges does not cover the neighbouring tiles. */
    private static final double EDGE_M = 0.005;

    final ZoneEnvironment environment;

    /** The doors that this rule has opened or closed. */
    private List<Patch> newDoors = List.of();

    /** What they leave each of their zones with. */
    private Map<ZoneKey, List<Patch>> doorsByZone = Map.of();

    private @Nullable SolidDrafts solidDrafts;

    @Nullable
    EntityDraft subject;

    private @Nullable ClientAction clientAction;

    /** Whether this is an {@code onZoneStart} rule. */
    boolean starting;

    /** In an {@code onFirstStart} rule, the parts of the zone on which it has run under another zone size. */
    List<Area> startedAreas = List.of();

    /** Whether a path search has given up at its limit. */
    boolean searchLimitHit;

    ZoneRuleContext(ZoneEnvironment environment, long causeId, long arrivalMs, long nowMs) {
        super(environment.config.game(), environment.random, causeId, arrivalMs, nowMs);
        this.environment = environment;
    }

    /** Makes the entity the rule's subject, and returns its draft. */
    EntityDraft draftOf(RuleEntity entity, long action) {
        subject =
                NpcIds.isNpc(entity.id()) ? new NpcDraft(this, entity) : new PlayerDraft(this, entity, action, nowMs());
        return subject;
    }

    /** Makes a player the rule's subject, at the position where it performed the action, and returns its draft. */
    PlayerDraft draftOf(RuleEntity entity, long command, ClientAction action) {
        PlayerDraft player = new PlayerDraft(this, entity, command, action.actedMs());
        subject = player;
        clientAction = action;
        return player;
    }

    /** Returns the waypoints to a goal, without the starting point. Empty if no path is found. */
    List<Vec3> findPath(Vec3 from, Vec3 goal) {
        Geometry.Path path = environment.geometry().findPath(from, goal, ZoneEnvironment.MAX_SEARCHED_TILES);
        List<Vec3> points = path.points();
        searchLimitHit |= path.reachedLimit();
        return points.isEmpty() ? points : points.subList(1, points.size());
    }

    @Override
    public <S extends Message> S worldState(Class<S> kind) {
        return environment.worldStates.read(kind);
    }

    @Override
    public World world() {
        return new RuleWorld(worldKey(), environment.config);
    }

    @Override
    public World world(String map) {
        return new RuleWorld(new WorldKey(map, ""), environment.config);
    }

    @Override
    public List<Place> places(String nameOrClass) {
        return world().places(nameOrClass).stream()
                .filter(place -> ownerOf(place.centre()).equals(environment.key()))
                .filter(place -> startedAreas.stream().noneMatch(area -> area.contains(place.centre())))
                .toList();
    }

    @Override
    public Npc spawn(Message state, Vec3 position) {
        requireUnderWay();
        if (!terrain().contains(position)) {
            throw new IllegalArgumentException("cannot spawn at " + position + ", which is outside the world");
        }
        if (effects().spawned.size() == MAX_SPAWNS) {
            throw new IllegalStateException("one rule may spawn at most " + MAX_SPAWNS + " NPCs");
        }
        Track standing =
                environment.world().track(Motion.standing(nowMs(), position).rounded());
        GameplayState gameplay = GameplayState.fresh(
                "",
                GameplayState.Phase.PLAYING,
                game.kinds().encode(EncodedState.BLANK, state, false),
                PendingTimers.EMPTY,
                Visibility.EVERYONE,
                PersistentRefs.of(game.manifest().version()));
        NpcDraft npc = new NpcDraft(
                this, new RuleEntity(environment.ids.next(nowMs()), worldKey(), standing, gameplay, false));
        effects().spawned.add(npc);
        npc.noteSpot();
        return npc;
    }

    @Override
    public boolean hasRoomFor(Class<? extends Message> kind, Vec3 position, Orientation facing) {
        SolidShape shape = game.kinds().of(kind).shape();
        if (shape == null) {
            throw new IllegalArgumentException(game.kinds().of(kind).name() + " is not a solid kind");
        }
        Motion pose = Motion.standing(0, position).withOrientation(facing);
        return terrain().contains(position)
                && solidDrafts().inTheWayOf(shape.boxAt(pose), 0).isEmpty();
    }

    SolidDrafts solidDrafts() {
        if (solidDrafts == null) {
            solidDrafts = new SolidDrafts(terrain(), subject);
        }
        return solidDrafts;
    }

    /**
     * Drops the NPCs of transactions that the rule has not started. Then throws if a solid entity that it has spawned
     * has no room. A start rule loses only that entity instead.
     */
    void finishSpawns() {
        if (hasEffects()) {
            for (NpcDraft npc : effects().spawned) {
                if (npc.isHeldBack()) {
                    npc.remove();
                }
            }
        }
        if (solidDrafts != null && !starting) {
            solidDrafts.requireRoom(effects().spawned);
        }
    }

    @Override
    public Optional<Entity> find(long id) {
        return queries(null).find(id);
    }

    @Override
    public List<Entity> near(Vec3 centre, double radiusM) {
        return queries(null).near(centre, radiusM);
    }

    @Override
    public List<Entity> near(Class<? extends Message> kind, Vec3 centre, double radiusM) {
        return queries(null).near(kind, centre, radiusM);
    }

    @Override
    public List<Entity> along(Vec3 from, Vec3 to, double radiusM) {
        return queries(null).along(from, to, radiusM);
    }

    /**
     * Lag compensation. A motion is assumed to have taken as long to reach the player as the action took to reach the
     * server, plus its wait for the next packet.
     */
    @Override
    public Surroundings asSeenBy(Player player) {
        long seenMs = clientAction == null ? nowMs() : clientAction.seenMs();
        long lagMs = clientAction == null ? 0 : arrivalMs - seenMs + environment.config.latencyTargetMs() / 2;
        return queries(new SpatialQueries.RewoundView(
                player.id(), seenMs, lagMs, clientAction == null ? List.of() : clientAction.seenTargets()));
    }

    @Override
    public boolean isOpen(Vec3 position) {
        return environment.geometry().isOpen(position);
    }

    @Override
    public boolean hasLineOfSight(Vec3 from, Vec3 to) {
        Terrain terrain = terrain().from(from);
        return terrain.with(terrain.solids().without(terrain.bodyAt(to)))
                        .geometry()
                        .sweep(from, to)
                > 1;
    }

    @Override
    public Optional<Vec3> castRay(Vec3 from, Vec3 to) {
        if (!from.isFinite() || !to.isFinite()) {
            throw new IllegalArgumentException("a ray's ends must be finite, and not " + from + " and " + to);
        }
        double hit = environment.geometry().firstHit(from, to);
        return hit > 1 ? Optional.empty() : Optional.of(from.towards(to, hit));
    }

    @Override
    public Optional<Vec3> floorUnder(Vec3 point) {
        double z = environment.geometry().floorUnder(point);
        return Double.isFinite(z) ? Optional.of(new Vec3(point.x(), point.y(), z)) : Optional.empty();
    }

    @Override
    public void block(Place place) {
        patch(place, true);
    }

    @Override
    public void open(Place place) {
        patch(place, false);
    }

    @Override
    public void setPinned(boolean pinned) {
        requireUnderWay();
        effects().pinned = pinned;
    }

    @Override
    ActorAddress trackerOf(long entity) {
        return NpcIds.isNpc(entity)
                ? new ActorAddress.OfZone(environment.trackerOf(entity))
                : new ActorAddress.OfPlayer(entity);
    }

    @Override
    ActorMessage.@Nullable ReplyTo await(EncodedMessage question) {
        if (subject == null || !subject.kind().handlers.awaits(question.type())) {
            return null;
        }
        PendingTimers.Question asked = newQuestion(subject.timers, question, subject.command);
        subject.timers = subject.timers.plus(asked);
        return new ActorMessage.ReplyTo(trackerOf(subject.id()), subject.id(), asked.number());
    }

    @Override
    @Nullable
    Handlers<?> ownHandlers() {
        return subject == null ? null : subject.kind().handlers;
    }

    @Override
    ActorAddress transactionSender() {
        return subject == null ? new ActorAddress.OfZone(environment.key()) : trackerOf(subject.id());
    }

    @Override
    @Nullable
    String actionKey() {
        return subject == null || clientAction == null
                ? null
                : clientAction.idempotencyKey(subject.id(), subject.command);
    }

    @Override
    Saves.Amendment statePatch(Transaction transaction, long attempt) {
        if (!(subject instanceof PlayerDraft player)) {
            throw new IllegalStateException(
                    "only a rule for a player or a group can save state or set its own timer with a transaction");
        }
        Message state = game.kinds().decode(player.encodedState);
        return StatePatches.of(transaction, attempt, state, player.before.refs().lastPatch());
    }

    /** Messages from a player's rule go through its Player actor, which keeps them in order across a hand-off. */
    @Override
    void sendToClients(Wire.Delivery.Builder delivery, long player, @Nullable String channel) {
        if (subject instanceof PlayerDraft sender) {
            sender.queueMessage(clientMessage(delivery), channel == null ? List.of(player) : List.of(), channel);
        } else {
            super.sendToClients(delivery, player, channel);
        }
    }

    /** The terrain with the doors that this rule has opened or closed so far. */
    Terrain terrainWithNewDoors() {
        return newDoors.isEmpty()
                ? terrain()
                : terrain()
                        .with(Stream.concat(terrain().patches().stream(), newDoors.stream())
                                .toList());
    }

    private SpatialQueries queries(SpatialQueries.@Nullable RewoundView rewoundView) {
        requireUnderWay();
        return subject == null
                ? new SpatialQueries(game, environment, 0, null, rewoundView, nowMs())
                : new SpatialQueries(game, environment, subject.id(), subject.position(), rewoundView, nowMs());
    }

    private void patch(Place place, boolean blocked) {
        Terrain terrain = terrain();
        Vec3 half = Vec3.of(Math.max(0, place.widthM() / 2 - EDGE_M), Math.max(0, place.heightM() / 2 - EDGE_M));
        Tile low = terrain.tileOf(place.centre().minus(half));
        Tile high = terrain.tileOf(place.centre().plus(half));
        long width = high.x() + 1L - low.x();
        long height = high.y() + 1L - low.y();
        if (!terrain.contains(place.centre()) || !half.isFinite() || Math.max(width, height) > MAX_PATCH_TILES) {
            throw new IllegalArgumentException("only a place in the world that is at most " + MAX_PATCH_TILES
                    + " tiles across can be blocked or opened, and not " + place);
        }
        Patch patch = new Patch(low.x(), low.y(), (int) width, (int) height, blocked);
        ActorMessage.Persistence persistence = !game.persistence().isDoor(place)
                ? ActorMessage.Persistence.TRANSIENT
                : starting ? ActorMessage.Persistence.DEFAULT : ActorMessage.Persistence.PERSISTENT;
        ZoneKey owner = ownerOf(terrain.centreOf(low).towards(terrain.centreOf(high), 0.5));
        List<Patch> doors = Doors.with(doorsByZone.getOrDefault(owner, environment.doorsOf(owner)), patch, terrain);
        if (doors == null) {
            throw new IllegalStateException("cannot " + (blocked ? "block " : "open ") + place + ", since the zone "
                    + owner + " has " + Doors.MAX_PER_ZONE + " doors. A solid kind has no such limit.");
        }
        addEnvelope(new ActorAddress.OfZone(owner), new ActorMessage.TerrainChange(patch, persistence, rule));
        if (newDoors.isEmpty()) {
            newDoors = new ArrayList<>();
            doorsByZone = new HashMap<>();
        }
        doorsByZone.put(owner, doors);
        newDoors.add(patch);
    }

    /** The world of the zone that runs the rule. A teleport does not change it. */
    WorldKey worldKey() {
        return environment.key().world();
    }

    /** The zone's terrain, with its doors. */
    Terrain terrain() {
        return environment.world().terrain();
    }

    private ZoneKey ownerOf(Vec3 position) {
        return environment.world().grid().zoneAt(position).in(worldKey());
    }
}
