package dev.plesio.server.core.zone;

import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Patch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The footings that an avatar's client may be moving on. A newer one binds from its first echo, or once the client has
 * had the max age to hear of it.
 *
 * @param bound the one that the avatar's motion was made on
 * @param offers newer ones, oldest first
 */
public record MovementConstraintHistory(MovementConstraints bound, List<Offer> offers) {
    public static final MovementConstraintHistory USUAL =
            new MovementConstraintHistory(MovementConstraints.USUAL, List.of());

    private static final int MAX_OFFERS = 12;

    /** A footing, and when it was made. */
    public record Offer(MovementConstraints constraints, long sinceMs) {}

    /** For an NPC, which has no client to wait for. */
    static MovementConstraintHistory on(Track track) {
        List<Patch> patches = track.terrain().patches();
        return patches.isEmpty()
                ? USUAL
                : new MovementConstraintHistory(new MovementConstraints(0, 0, patches), List.of());
    }

    /** The one that the client is to be told. */
    public MovementConstraints newest() {
        return offers.isEmpty() ? bound : offers.get(offers.size() - 1).constraints;
    }

    /** These with one more, unless it would change nothing. */
    MovementConstraintHistory offer(double speed, double usualSpeed, List<Patch> patches, long nowMs) {
        double maxSpeed = speed == usualSpeed ? 0 : speed;
        MovementConstraints newest = newest();
        if (newest.maxSpeed() == maxSpeed && newest.patches().equals(patches)) {
            return this;
        }
        List<Offer> more = new ArrayList<>(offers);
        if (more.size() == MAX_OFFERS) {
            // The client has had many changes at once. Two become one, under which it is surely not too fast.
            Offer dropped = more.remove(MAX_OFFERS - 1);
            Offer kept = more.get(MAX_OFFERS - 2);
            double faster = Math.max(
                    kept.constraints.maxSpeed() == 0 ? usualSpeed : kept.constraints.maxSpeed(),
                    dropped.constraints.maxSpeed() == 0 ? usualSpeed : dropped.constraints.maxSpeed());
            MovementConstraints kinder =
                    new MovementConstraints(kept.constraints.number(), faster, kept.constraints.patches());
            more.set(MAX_OFFERS - 2, new Offer(kinder, kept.sinceMs));
        }
        more.add(new Offer(new MovementConstraints(newest.number() + 1, maxSpeed, patches), nowMs));
        return new MovementConstraintHistory(bound, more);
    }

    /** Binds those up to this number. */
    MovementConstraintHistory echoed(long number) {
        return offers.isEmpty() ? this : bind(offer -> offer.constraints.number() <= number);
    }

    /** Binds those that were made by this time. */
    MovementConstraintHistory offeredBy(long timeMs) {
        return offers.isEmpty() ? this : bind(offer -> offer.sinceMs <= timeMs);
    }

    private MovementConstraintHistory bind(Predicate<Offer> which) {
        int count = (int) offers.stream().takeWhile(which).count();
        return count == 0
                ? this
                : new MovementConstraintHistory(
                        offers.get(count - 1).constraints, List.copyOf(offers.subList(count, offers.size())));
    }

    /** For a motion that the server makes. */
    MovementConstraintHistory bindAll() {
        return offers.isEmpty() ? this : new MovementConstraintHistory(newest(), List.of());
    }
}
