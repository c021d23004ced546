package dev.plesio.bots.bench.load;

import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/** One player's true path: legs of 0.5 to 3.5 s at 5 m/s within a square. The player's number seeds them. */
final class Walker {
    static final double SPEED = 5;
    private static final double SHORTEST_LEG_S = 0.5;
    private static final double LONGEST_LEG_S = 3.5;

    final int number;
    private final double sideM;
    private final SplittableRandom random;
    private final List<Leg> legs = new ArrayList<>();
    private final Vec3 spawn;

    Walker(int number, double sideM) {
        this.number = number;
        this.sideM = sideM;
        this.random = new SplittableRandom(number);
        this.spawn = Vec3.of(random.nextDouble(sideM), random.nextDouble(sideM));
    }

    Vec3 spawn() {
        return spawn;
    }

    /** It stands for part of a leg first, so that those who enter together do not turn together. */
    void enter(long nowNs) {
        legs.add(new Leg(nowNs, nowNs + (long) (random.nextDouble(2) * 1e9), spawn, Vec3.ZERO));
    }

    /** Stands at the server's corrected position until the next turn. */
    void correctTo(Vec3 position) {
        legs.set(lastLeg(), new Leg(leg().dueNs(), leg().endNs(), position, Vec3.ZERO));
    }

    /**
     * Starts the next leg at the end of this one, however late the call is. So the load never slows to suit the server.
     */
    Leg turn() {
        long dueNs = leg().endNs();
        Vec3 start = leg().positionAt(dueNs);
        long endNs = dueNs + (long) (random.nextDouble(SHORTEST_LEG_S, LONGEST_LEG_S) * 1e9);
        Leg next;
        do {
            double heading = random.nextDouble(2 * Math.PI);
            Vec3 velocity = Vec3.of(inWholeCm(SPEED * Math.cos(heading)), inWholeCm(SPEED * Math.sin(heading)));
            next = new Leg(dueNs, endNs, start, velocity);
        } while (!isInside(next.positionAt(endNs)));
        legs.add(next);
        return next;
    }

    Leg leg() {
        return legs.get(lastLeg());
    }

    Leg leg(int index) {
        return legs.get(index);
    }

    int lastLeg() {
        return legs.size() - 1;
    }

    /** The index of the newest leg that passes a test, or zero. */
    int find(Predicate<Leg> test) {
        int index = lastLeg();
        while (index > 0 && !test.test(legs.get(index))) {
            index--;
        }
        return Math.max(0, index);
    }

    boolean hasEntered() {
        return !legs.isEmpty();
    }

    private boolean isInside(Vec3 point) {
        return point.x() >= 0 && point.y() >= 0 && point.x() < sideM && point.y() < sideM;
    }

    private static double inWholeCm(double metres) {
        return Math.round(metres * 100) / 100.0;
    }
}
