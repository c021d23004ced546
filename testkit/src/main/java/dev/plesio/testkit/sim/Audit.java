package dev.plesio.testkit.sim;

import dev.plesio.client.Replica;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.world.Avatar;
import dev.plesio.server.world.WorldRules;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Supplier;

/** What must hold once everything has settled, worked out by brute force from the zones' own residents. */
final class Audit {
    /** The rules need not stand still, so an entity that they have moved within this time may be anywhere. */
    private static final long UNSETTLED_MS = 1_000;

    private final WorldRules rules;
    private final WorldInfo world;
    private final LongPredicate justLeft;
    private final Map<Long, Avatar> owned = new LinkedHashMap<>();
    private final long nowMs;

    Audit(WorldRules rules, Ownership ownership, long nowMs) {
        this.rules = rules;
        this.world = rules.info();
        this.justLeft = id -> ownership.hasLeftSince(id, nowMs - UNSETTLED_MS);
        this.nowMs = nowMs;
        ownership
                .all()
                .forEach(avatar -> require(
                        owned.put(avatar.id(), avatar) == null,
                        () -> "entity " + avatar.id() + " still has two owners"));
    }

    /** Exactly these entities have an owner, and each is in the zone that its position calls for. */
    void checkOwners(Set<Long> playing) {
        for (long id : playing) {
            require(owned.containsKey(id), () -> "entity " + id + " is playing, but has no owner");
        }
        for (Avatar avatar : owned.values()) {
            require(
                    avatar.isNpc() || playing.contains(avatar.id()),
                    () -> "zone " + avatar.zone() + " keeps a copy of " + avatar.id());
            require(
                    isUnsettled(avatar) || world.grid().roomIn(avatar.zone(), positionOf(avatar)) >= 0,
                    () -> "zone " + avatar.zone() + " keeps entity " + avatar.id() + " at " + positionOf(avatar));
        }
    }

    /** The player holds all within the radius and none beyond the margin, each where its zone has it. */
    void checkView(SimPlayer player) {
        Avatar own = Objects.requireNonNull(owned.get(player.id()));
        if (isUnsettled(own)) {
            return;
        }
        Vec3 centre = positionOf(own);
        require(
                centre.distanceTo(player.position()) <= world.rules().thresholdM(),
                () -> player + " stands at " + player.position() + ", but its zone has it at " + centre);
        for (Replica replica : player.client().replicas()) {
            require(
                    (owned.containsKey(replica.id()) || justLeft.test(replica.id())) && replica.id() != player.id(),
                    () -> player + " still sees " + replica.id() + ", which is not another entity of the world");
        }
        for (Avatar other : owned.values()) {
            if (isUnsettled(other)) {
                continue;
            }
            boolean visible = other.zone().world().equals(own.zone().world())
                    && other.persona().shownTo().includes(player.id());
            Vec3 truth = positionOf(other);
            double distanceM = centre.groundDistanceTo(truth);
            Optional<Vec3> seen = player.sees(other.id());
            Supplier<String> pair = () -> player + " has " + seen + " for " + other.id() + ", which is at " + truth
                    + ", " + distanceM + " m away";
            if (seen.isEmpty()) {
                require(!visible || other.id() == player.id() || distanceM > world.viewRadiusM(), pair);
            } else {
                require(
                        visible && distanceM <= world.viewRadiusM() + world.viewMarginM() && isAt(seen.get(), other),
                        pair);
            }
        }
    }

    /** Allows for the error in the client's clock, which matters only for an entity that still creeps. */
    private boolean isAt(Vec3 seen, Avatar avatar) {
        return seen.distanceTo(positionOf(avatar)) <= avatar.motion().velocity().groundLength() * 0.2;
    }

    private Vec3 positionOf(Avatar avatar) {
        return trackOf(avatar).positionAt(nowMs);
    }

    private Track trackOf(Avatar avatar) {
        return avatar.track(rules.info(avatar.zone().world()));
    }

    private boolean isUnsettled(Avatar avatar) {
        boolean byRules = avatar.isNpc() || (avatar.motion().walkMs() > 0 && avatar.pullback() != null);
        return byRules && trackOf(avatar).stopMs() > nowMs - UNSETTLED_MS;
    }

    private static void require(boolean holds, Supplier<String> otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise.get());
        }
    }
}
