package dev.plesio.server.core.zone.riding;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.InstantMotion;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.entity.riding.Riding;
import dev.plesio.server.core.rules.definition.KindRegistry;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;

/** The motions that a ride gives an entity: at its start, while it lasts, and at its end. */
public record RideMotions(ZoneEnvironment environment, KindRegistry kinds) {
    /**
     * Stops an entity whose ride has just ended, unless a rule has given it somewhere to go. It stands at its carrier's
     * position, since its seat may be in the air or over a wall.
     */
    public RuleEntity afterRide(Riding before, RuleEntity entity, long nowMs) {
        Riding after = entity.gameplay().riding();
        boolean ended = (before.seat() != null && after.seat() == null) || (before.isDriven() && !after.isLed());
        return ended && !entity.displaced() && !entity.gameplay().locomotion().hasPath()
                ? stand(entity, entity.track(), nowMs)
                : entity;
    }

    /** Copies a motion. A player's client is corrected if this is the first, and any entity is teleported if it jumps. */
    RuleEntity follow(RuleEntity entity, Motion motion, boolean isFirst) {
        Track track = environment.world().track(motion);
        double gapM = entity.track().positionAt(motion.timeMs()).groundDistanceTo(motion.position());
        double allowanceM =
                Math.max(entity.track().rules().allowanceM(), track.rules().allowanceM());
        return moved(entity, track, 0, isFirst || gapM > allowanceM);
    }

    /** Puts a driver where its carrier is. A push of the carrier goes on as one of the driver. */
    RuleEntity takeControl(RuleEntity driver, Motion motion, long pushedUntilMs, long nowMs) {
        Track track = environment.world().track(motion);
        return pushedUntilMs > nowMs ? moved(driver, track, pushedUntilMs, true) : stand(driver, track, nowMs);
    }

    /** For a carrier that has got a driver. */
    RuleEntity haltUnlessPushed(RuleEntity carrier, long nowMs) {
        return carrier.gameplay().locomotion().pushedUntilMs() > nowMs
                ? carrier
                : stand(carrier, carrier.track(), nowMs);
    }

    /** The motion that stands where a track is now. */
    static Motion stopOf(Track track, long nowMs) {
        long timeMs = Math.max(nowMs, track.motion().timeMs());
        return Motion.standing(timeMs, track.positionAt(timeMs))
                .withOrientation(track.orientationAt(timeMs))
                .rounded();
    }

    /** Takes a carrier back to where its motion began, the last place at which it is known to have been. */
    RuleEntity rewind(RuleEntity carrier, long nowMs) {
        Motion last = carrier.track().motion();
        Motion standing =
                Motion.standing(Math.max(nowMs, last.timeMs()), last.position()).withOrientation(last.orientation());
        return follow(carrier, standing, false);
    }

    /** Stands an entity where a track is now. */
    private RuleEntity stand(RuleEntity entity, Track on, long nowMs) {
        long timeMs = Math.max(
                nowMs, Math.max(on.motion().timeMs(), entity.track().motion().timeMs()));
        boolean isPlayer = !NpcIds.isNpc(entity.id());
        double speed = kinds.speedOf(entity.gameplay());
        Motion standing = isPlayer
                ? InstantMotion.at(timeMs, on.positionAt(timeMs))
                        .withMaxSpeed(speed == environment.world().rules().maxSpeed() ? 0 : speed)
                : Motion.standing(timeMs, on.positionAt(timeMs));
        Motion facing = standing.withOrientation(on.orientationAt(timeMs)).rounded();
        return moved(entity, environment.world().track(facing), 0, isPlayer);
    }

    private static RuleEntity moved(RuleEntity entity, Track track, long pushedUntilMs, boolean displaced) {
        GameplayState gameplay = entity.gameplay();
        return new RuleEntity(
                entity.id(),
                entity.world(),
                track,
                gameplay.with(gameplay.locomotion().halted(pushedUntilMs)),
                displaced);
    }
}
