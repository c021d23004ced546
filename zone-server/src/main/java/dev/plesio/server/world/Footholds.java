package dev.plesio.server.world;

import dev.plesio.protocol.motion.Footing;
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
public record Footholds(Footing bound, List<Offer> offers) {
    public static final Footholds USUAL = new Footholds(Footing.USUAL, List.of());

    private static final int MAX_OFFERS = 12;

    /** A footing, and when it was made. */
    public record Offer(Footing footing, long sinceMs) {}

    /** For an NPC, which has no client to wait for. */
    static Footholds on(Track track) {
        List<Patch> patches = track.terrain().patches();
        return patches.isEmpty() ? USUAL : new Footholds(new Footing(0, 0, patches), List.of());
    }

    /** The one that the client is to be told. */
    public Footing newest() {
        return offers.isEmpty() ? bound : offers.get(offers.size() - 1).footing;
    }

    /** These with one more, unless it would change nothing. */
    Footholds offer(double speed, double usualSpeed, List<Patch> patches, long nowMs) {
        double maxSpeed = speed == usualSpeed ? 0 : speed;
        Footing newest = newest();
        if (newest.maxSpeed() == maxSpeed && newest.patches().equals(patches)) {
            return this;
        }
        List<Offer> more = new ArrayList<>(offers);
        if (more.size() == MAX_OFFERS) {
            // The client has had many changes at once. Two become one, under which it is surely not too fast.
            Offer dropped = more.remove(MAX_OFFERS - 1);
            Offer kept = more.get(MAX_OFFERS - 2);
            double faster = Math.max(
                    kept.footing.maxSpeed() == 0 ? usualSpeed : kept.footing.maxSpeed(),
                    dropped.footing.maxSpeed() == 0 ? usualSpeed : dropped.footing.maxSpeed());
            Footing kinder = new Footing(kept.footing.number(), faster, kept.footing.patches());
            more.set(MAX_OFFERS - 2, new Offer(kinder, kept.sinceMs));
        }
        more.add(new Offer(new Footing(newest.number() + 1, maxSpeed, patches), nowMs));
        return new Footholds(bound, more);
    }

    /** Binds those up to this number. */
    Footholds echoed(long number) {
        return offers.isEmpty() ? this : bind(offer -> offer.footing.number() <= number);
    }

    /** Binds those that were made by this time. */
    Footholds offeredBy(long timeMs) {
        return offers.isEmpty() ? this : bind(offer -> offer.sinceMs <= timeMs);
    }

    private Footholds bind(Predicate<Offer> which) {
        int count = (int) offers.stream().takeWhile(which).count();
        return count == 0
                ? this
                : new Footholds(offers.get(count - 1).footing, List.copyOf(offers.subList(count, offers.size())));
    }

    /** For a motion that the server makes. */
    Footholds bindAll() {
        return offers.isEmpty() ? this : new Footholds(newest(), List.of());
    }
}
