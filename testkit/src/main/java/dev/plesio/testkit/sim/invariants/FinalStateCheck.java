package dev.plesio.testkit.sim.invariants;

import dev.plesio.client.Replica;
import dev.plesio.game.Ride;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.riding.Placement;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.testkit.sim.client.SimPlayer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Checks owners and views once the simulation has settled, against a brute-force computation from the zones' owned
 * entities.
 */
public final class FinalStateCheck {
    /** Rules may keep moving entities, so one that they moved within this time is not checked. */
    private static final long RECENT_MS = 1_000;

    /** Solids leave a view with their cell: its diagonal, and twice the distance between two scans. */
    private static final double SOLID_MARGIN_M = 23 + 4;

    private final WorldConfig config;
    private final WorldInfo world;
    private final LongPredicate justLeft;
    private final Map<Long, EntityState> owned = new LinkedHashMap<>();
    private final long nowMs;

    public FinalStateCheck(WorldConfig config, OwnershipCheck ownershipCheck, long nowMs) {
        this.config = config;
        this.world = config.info();
        this.justLeft = id -> ownershipCheck.hasLeftSince(id, nowMs - RECENT_MS);
        this.nowMs = nowMs;
        ownershipCheck
                .all()
                .forEach(entity -> require(
                        owned.put(entity.id(), entity) == null,
                        () -> "entity " + entity.id() + " still has two owners"));
    }

    /** Checks that exactly these players have an owner, and that each entity is in the right zone for its position. */
    public void checkOwners(Set<Long> playing) {
        for (long id : playing) {
            require(owned.containsKey(id), () -> "entity " + id + " is playing, but has no owner");
        }
        for (EntityState entity : owned.values()) {
            require(
                    entity.isNpc() || playing.contains(entity.id()),
                    () -> "zone " + entity.zone() + " keeps a copy of " + entity.id());
            require(
                    wasRecentlyMovedByRules(entity) || world.grid().roomIn(entity.zone(), positionOf(entity)) >= 0,
                    () -> "zone " + entity.zone() + " keeps entity " + entity.id() + " at " + positionOf(entity));
            checkRides(entity);
        }
    }

    /**
     * Checks that the player sees everything within the view radius and nothing beyond the margin, each at its true
     * position.
     */
    public void checkView(SimPlayer player) {
        EntityState own = Objects.requireNonNull(owned.get(player.id()));
        if (wasRecentlyMovedByRules(own)) {
            return;
        }
        Vec3 centre = positionOf(own);
        Vec3 drawn = player.client().avatar().orElseThrow().drawnPosition();
        require(
                seatOf(own).distanceTo(drawn) <= predictionErrorM(own, own),
                () -> player + " stands at " + drawn + ", but its zone has it at " + seatOf(own));
        for (Replica replica : Stream.concat(player.client().replicas().stream(), player.client().solids().stream())
                .toList()) {
            require(
                    (owned.containsKey(replica.id()) || justLeft.test(replica.id())) && replica.id() != player.id(),
                    () -> player + " still sees " + replica.id() + ", which is not another entity of the world");
        }
        for (EntityState other : owned.values()) {
            if (wasRecentlyMovedByRules(other)) {
                continue;
            }
            boolean visible = other.zone().world().equals(own.zone().world())
                    && other.gameplay().shownTo().includes(player.id());
            Vec3 truth = positionOf(other);
            double distanceM = centre.groundDistanceTo(truth);
            String kind = config.game()
                    .kinds()
                    .get(other.gameplay().encodedState().kind())
                    .name();
            double radiusM = config.game().registry().viewRadiusM(kind, world.viewRadiusM());
            Optional<Vec3> seen = player.sees(other.id());
            Supplier<String> pair = () -> player + " has " + seen + " for " + other.id() + ", which is at "
                    + seatOf(other) + ", " + distanceM + " m away";
            if (seen.isEmpty()) {
                require(!visible || other.id() == player.id() || distanceM > radiusM, pair);
            } else {
                boolean isSolid = config.game().kinds().shapeOf(other.gameplay()) != null;
                double beyondM =
                        isSolid ? SOLID_MARGIN_M + config.game().kinds().solidReachM() : 0;
                require(
                        visible && distanceM <= radiusM + world.viewMarginM() + beyondM && isAt(seen.get(), other, own),
                        pair);
            }
        }
    }

    /** Allows for the error in the client's clock, which matters only if the entity is still moving slowly. */
    private boolean isAt(Vec3 seen, EntityState entity, EntityState viewer) {
        long predicted = viewer.riding().placement().control() == null ? viewer.id() : rootOf(viewer);
        double slackM = rootOf(entity) == predicted ? predictionErrorM(viewer, entity) : 0;
        return seen.distanceTo(seatOf(entity))
                <= slackM + entity.motion().velocity().groundLength() * 0.2;
    }

    /** How far from the zone's position a client may draw an entity that goes by the movement of its own avatar. */
    private double predictionErrorM(EntityState avatar, EntityState entity) {
        Placement.Control control = avatar.riding().placement().control();
        MotionRules rules = control == null
                ? world.rules()
                : config.game().kinds().get(control.kind()).motionRules();
        return rules.thresholdM()
                + MotionRules.USUAL_TURN_THRESHOLD_RAD
                        * entity.riding().placement().offset().groundLength();
    }

    /** Checks that rider and carrier agree on each ride, that no seat has two riders, and that both have one motion. */
    private void checkRides(EntityState entity) {
        entity.riding().ride().ifPresent(ride -> {
            EntityState carrier = owned.get(ride.carrier());
            require(
                    carrier != null && carrier.riding().riderRides().contains(ride),
                    () -> "only the rider has " + ride);
            require(
                    wasRecentlyMovedByRules(entity)
                            || positionOf(entity).equals(positionOf(Objects.requireNonNull(carrier))),
                    () -> "the two of " + ride + " have parted");
        });
        List<Ride> riders = entity.riding().riderRides();
        for (Ride ride : riders) {
            EntityState rider = owned.get(ride.rider());
            require(
                    rider != null && rider.riding().ride().equals(Optional.of(ride)),
                    () -> "only the carrier has " + ride);
        }
        require(
                riders.stream().map(Ride::seat).distinct().count() == riders.size(),
                () -> "a seat is shared in " + riders);
    }

    private static long rootOf(EntityState entity) {
        List<Long> carriers = entity.riding().placement().carriers();
        return carriers.isEmpty() ? entity.id() : carriers.get(carriers.size() - 1);
    }

    private Vec3 seatOf(EntityState entity) {
        return entity.riding().placement().positionAt(trackOf(entity), nowMs);
    }

    private Vec3 positionOf(EntityState entity) {
        return trackOf(entity).positionAt(nowMs);
    }

    private Track trackOf(EntityState entity) {
        return entity.track(config.info(entity.zone().world()));
    }

    private boolean wasRecentlyMovedByRules(EntityState entity) {
        boolean byRules = entity.isNpc()
                || entity.riding().isPassenger()
                || (entity.motion().walkMs() > 0 && entity.correction() != null);
        return byRules && trackOf(entity).stopMs() > nowMs - RECENT_MS;
    }

    private static void require(boolean holds, Supplier<String> otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise.get());
        }
    }
}
