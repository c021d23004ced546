package dev.plesio.server.core.zone.solids;

import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.reliable.ExpiringMap;
import dev.plesio.server.core.rules.solids.SolidShape;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.zone.OwnedEntities;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import dev.plesio.server.core.zone.handoff.IncomingEntities;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets solid entities into one zone. One that a rule has spawned is not admitted until it has its spot, and a
 * transaction that spawns one waits before it goes to the store. {@link SpotClaims} has the protocol.
 */
public final class Placements extends ZonePart {
    /** How far the zone has got with loading. */
    public interface Loading {
        /** Whether none of the zone's solids is only in the store. */
        boolean hasAllSolids();

        /** Starts the zone, so that it loads them. */
        void load(long nowMs);

        /** Whether the zone has loaded, and the entities that arrive are those of its start rules. */
        boolean isStarting();

        /** Whether that is over too, so that clients may be near. */
        boolean isDone();
    }

    public static final class State {
        private final SpotClaims.State claims = new SpotClaims.State();
    }

    private final OwnedEntities entities;
    private final IncomingEntities incoming;
    private final Loading loading;
    private final SpotClaims claims;

    /** The entities whose claims are under way. Their trackers repeat the requests, so these need not migrate. */
    private final transient ExpiringMap<Long, EntityState> waiting = new ExpiringMap<>(SpotClaims.MAX_WAIT_MS + 2_000);

    public Placements(
            State state, ZoneServices services, OwnedEntities entities, IncomingEntities incoming, Loading loading) {
        super(services);
        this.entities = entities;
        this.incoming = incoming;
        this.loading = loading;
        this.claims = new SpotClaims(state.claims, services, entities, loading::hasAllSolids, this::onClaimed);
    }

    /** The message that a rule has sent or, for a transaction that spawns solids, a claim that ends in sending it. */
    public Envelope claimFor(Envelope envelope, long nowMs) {
        if (!(envelope.content() instanceof ActorMessage.Transact transact)) {
            return envelope;
        }
        List<Solid> spots = transact.npcs().stream()
                .flatMap(npc -> Stream.ofNullable(npc.spawned()))
                .flatMap(npc -> Stream.ofNullable(spotOf(npc)))
                .toList();
        if (spots.isEmpty()) {
            return envelope;
        }
        List<ZoneKey> zones = claims.zonesNear(spots);
        return new Envelope(
                new ActorAddress.OfZone(zones.get(0)),
                new ActorMessage.Claim(spots, zones, nowMs, envelope.to(), transact));
    }

    /** Admits an entity, unless it is a new solid one that has yet to get its spot. */
    public void request(ToZone.Admit request, long nowMs) {
        EntityState entity = request.entity();
        Solid spot = spotOf(entity);
        if (spot == null || entities.knows(entity.id(), entity.epoch())) {
            incoming.request(request, nowMs);
        } else if (!entity.gameplay().joining()) {
            place(entity, nowMs);
        } else {
            waiting.expire(nowMs, lost -> {});
            boolean isNew = waiting.get(entity.id()) == null;
            if (isNew) {
                waiting.put(entity.id(), entity, nowMs);
                claim(spot, nowMs);
            }
        }
    }

    public void receive(ActorMessage.ForSpots message, long nowMs) {
        if (message instanceof ActorMessage.Claim claim) {
            if (!loading.hasAllSolids()) {
                loading.load(nowMs);
            }
            claims.receive(claim, nowMs);
        } else if (message instanceof ActorMessage.Claimed claimed) {
            onClaimed(claimed, nowMs);
        } else if (message instanceof ActorMessage.Unclaim unclaim) {
            claims.release(unclaim.id());
        }
    }

    /** Ends each step of the zone. */
    public void advance(long nowMs) {
        claims.advance(nowMs);
    }

    public void wake(long nowMs) {
        claims.wake(nowMs);
    }

    /** {@link StateMachine#NEVER} if no spot is reserved or awaited. */
    public long dueMs() {
        return claims.dueMs();
    }

    /** A start rule's entity asks no neighbour. That would start the neighbour, and so one by one the whole world. */
    private void claim(Solid spot, long nowMs) {
        List<ZoneKey> zones = loading.isStarting() ? List.of(key) : claims.zonesNear(List.of(spot));
        ActorMessage.Claim claim =
                new ActorMessage.Claim(List.of(spot), zones, nowMs, new ActorAddress.OfZone(key), null);
        if (zones.get(0).equals(key)) {
            receive(claim, nowMs);
        } else {
            endpoint.send(new Envelope(new ActorAddress.OfZone(zones.get(0)), claim), nowMs);
        }
    }

    private void onClaimed(ActorMessage.Claimed claimed, long nowMs) {
        EntityState entity = waiting.get(claimed.id());
        waiting.remove(claimed.id());
        if (entity == null) {
            return;
        }
        if (claimed.granted()) {
            place(entity.with(entity.gameplay().in(GameplayState.Phase.PLAYING)), nowMs);
            return;
        }
        String kind = config.game()
                .kinds()
                .get(entity.gameplay().encodedState().kind())
                .name();
        counters.logOverLimit("A spawn of " + kind, "its NPC does not appear, since its spot is taken");
        entities.dismiss(entity.with(entity.gameplay().in(GameplayState.Phase.REMOVED)), nowMs);
        unclaim(entity.id(), claims.zonesNear(List.of(Objects.requireNonNull(spotOf(entity)))), nowMs);
    }

    /**
     * Dates the entity's motion, from which clients have time to hear of it. One that is there when the zone starts was
     * there all along, or a player could log in beside a wall and walk through it.
     */
    private void place(EntityState entity, long nowMs) {
        List<ZoneKey> reserving = claims.release(entity.id());
        long sinceMs =
                !loading.isDone() ? 0 : reserving.isEmpty() ? entity.motion().timeMs() : nowMs;
        EntityState dated =
                entity.with(entity.verifierState().with(entity.motion().withTime(sinceMs)));
        incoming.request(new ToZone.Admit(dated, null), nowMs);
        unclaim(entity.id(), reserving, nowMs);
    }

    private void unclaim(long id, List<ZoneKey> zones, long nowMs) {
        claims.release(id);
        zones.stream()
                .filter(zone -> !zone.equals(key))
                .forEach(zone -> endpoint.send(
                        new Envelope(new ActorAddress.OfZone(zone), new ActorMessage.Unclaim(id)), nowMs));
    }

    private @Nullable Solid spotOf(EntityState entity) {
        SolidShape shape = config.game().kinds().shapeOf(entity.gameplay());
        return shape == null ? null : new Solid(entity.id(), shape.boxAt(entity.motion()), false, 0);
    }
}
