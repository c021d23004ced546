package dev.plesio.server.core.zone.level;

import dev.plesio.game.Place;
import dev.plesio.protocol.gravity.Lift;
import dev.plesio.protocol.motion.LevelVerifier;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.LiftPermits;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.WorldConfig;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the avatars that hover without sending a move, which the verifier would refuse. A motion stops where it would
 * begin to hover, so a cheat could wait there. It is checked when it acts, and when its next move is overdue.
 */
public final class HoverCheck {
    /** After a motion has stopped in the air, any jump is over within this time. */
    public static final long JUMP_MS = 1_500;

    private final ZoneEnvironment environment;
    private final boolean inLevel;
    private final List<Place> waters;

    public HoverCheck(ZoneEnvironment environment, WorldConfig config) {
        this.environment = environment;
        this.inLevel = environment.world().terrain().isLevel();
        this.waters =
                inLevel ? config.maps().gameMap(environment.key().world().map()).waters() : List.of();
    }

    /** Where the game lets an avatar go without a floor. */
    public Lift liftOf(EntityState avatar) {
        LiftPermits permits = avatar.gameplay().locomotion().permits();
        return permits == null
                ? Lift.NONE
                : (feet, timeMs) -> timeMs <= permits.fliesUntilMs()
                        || (timeMs <= permits.swimsUntilMs()
                                && waters.stream().anyMatch(water -> water.contains(feet)));
    }

    /** The next time after now at which to call {@link #whenOverdue}. A floor or a permit may go, so it repeats. */
    public long dueMs(EntityState entity, Track track, long nowMs) {
        if (!applies(entity)) {
            return StateMachine.NEVER;
        }
        long firstMs = overdueMs(track);
        return nowMs < firstMs ? firstMs : nowMs + track.rules().maxAgeMs();
    }

    /** The avatar's state on the floor, if it was hovering at a time for which no move can come any more. */
    public @Nullable VerifierState whenOverdue(EntityState entity, Track track, long nowMs) {
        return applies(entity)
                        && nowMs >= overdueMs(track)
                        && entity.verifierState().stopping() == null
                ? putDownIfHovering(entity, track, nowMs - track.rules().maxAgeMs(), nowMs)
                : null;
    }

    /** The avatar's state on the floor, if it was hovering at this time. */
    public @Nullable VerifierState putDownIfHovering(EntityState entity, Track track, long timeMs, long nowMs) {
        if (!applies(entity) || timeMs <= track.stopMs()) {
            return null;
        }
        VerifierState last = entity.verifierState();
        LevelVerifier verifier = new LevelVerifier(
                environment.world().rules(), environment.world().terrain(), liftOf(entity));
        if (!verifier.hovers(last, track, timeMs)) {
            return null;
        }
        Motion stopped = Motion.standing(Math.max(nowMs, last.finalMs()), track.positionAt(timeMs))
                .withOrientation(track.orientationAt(timeMs))
                .rounded();
        return verifier.putDown(last, last.correctedTo(stopped));
    }

    private boolean applies(EntityState entity) {
        return inLevel && !entity.isNpc() && !entity.riding().isPassenger();
    }

    private static long overdueMs(Track track) {
        return track.stopMs() + JUMP_MS + track.rules().maxAgeMs();
    }
}
