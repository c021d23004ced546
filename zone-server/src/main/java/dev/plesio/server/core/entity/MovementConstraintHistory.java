package dev.plesio.server.core.entity;

import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The versions of an avatar's movement constraints (its speed limit, and the doors around it) that its client may be
 * using. A newer version applies from the first move that acknowledges it, or after a grace period of {@code maxAgeMs}.
 *
 * @param applied the version that applies, under which the avatar's motion was made
 * @param offers newer versions, oldest first
 */
public record MovementConstraintHistory(MovementConstraints applied, List<Offer> offers) {
    public static final MovementConstraintHistory USUAL =
            new MovementConstraintHistory(MovementConstraints.USUAL, List.of());

    private static final int MAX_OFFERS = 12;

    /** With many doors around there is room for fewer versions, since the avatar must fit in one message. */
    private static final int MAX_OFFERED_PATCHES = 4_096;

    /** A version, and when it was made. */
    public record Offer(MovementConstraints constraints, long sinceMs) {}

    /** For an NPC, which has no client to wait for. One that stands meets no door. */
    public static MovementConstraintHistory on(Track track) {
        List<Patch> patches = track.terrain().patches();
        return patches.isEmpty() || track.motion().velocity().equals(Vec3.ZERO)
                ? USUAL
                : new MovementConstraintHistory(new MovementConstraints(0, 0, patches), List.of());
    }

    /** The version to send to the client. */
    public MovementConstraints newest() {
        return offers.isEmpty() ? applied : offers.get(offers.size() - 1).constraints;
    }

    /** This history with one more version, unless that would change nothing. */
    public MovementConstraintHistory offer(double speed, double usualSpeed, List<Patch> patches, long nowMs) {
        double maxSpeed = speed == usualSpeed ? 0 : speed;
        MovementConstraints newest = newest();
        if (newest.maxSpeed() == maxSpeed && newest.patches().equals(patches)) {
            return this;
        }
        List<Offer> more = new ArrayList<>(offers);
        while (more.size() > 1 && (more.size() >= MAX_OFFERS || more.size() * patches.size() > MAX_OFFERED_PATCHES)) {
            // Too many changes at once. Two are merged under the higher speed limit, so no honest move is refused.
            Offer dropped = more.remove(more.size() - 1);
            Offer kept = more.get(more.size() - 1);
            double faster = Math.max(
                    kept.constraints.maxSpeed() == 0 ? usualSpeed : kept.constraints.maxSpeed(),
                    dropped.constraints.maxSpeed() == 0 ? usualSpeed : dropped.constraints.maxSpeed());
            MovementConstraints merged =
                    new MovementConstraints(kept.constraints.number(), faster, kept.constraints.patches());
            more.set(more.size() - 1, new Offer(merged, kept.sinceMs));
        }
        more.add(new Offer(new MovementConstraints(newest.number() + 1, maxSpeed, patches), nowMs));
        return new MovementConstraintHistory(applied, more);
    }

    /** Applies the versions up to the one that a move has acknowledged. */
    public MovementConstraintHistory applyUpToVersion(long number) {
        return offers.isEmpty() ? this : applyWhile(offer -> offer.constraints.number() <= number);
    }

    /** Applies the versions that were made at or before this time. */
    public MovementConstraintHistory applyUpToTime(long timeMs) {
        return offers.isEmpty() ? this : applyWhile(offer -> offer.sinceMs <= timeMs);
    }

    private MovementConstraintHistory applyWhile(Predicate<Offer> which) {
        int count = (int) offers.stream().takeWhile(which).count();
        return count == 0
                ? this
                : new MovementConstraintHistory(
                        offers.get(count - 1).constraints, List.copyOf(offers.subList(count, offers.size())));
    }

    /** Applies the newest version, for a motion that the server makes. */
    public MovementConstraintHistory applyAll() {
        return offers.isEmpty() ? this : new MovementConstraintHistory(newest(), List.of());
    }
}
