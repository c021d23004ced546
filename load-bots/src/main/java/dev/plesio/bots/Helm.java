package dev.plesio.bots;

import com.google.protobuf.Message;
import dev.plesio.bots.walk.Course;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Replica;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What a game's script holds its bot by. */
final class Helm implements dev.plesio.client.bot.Bot {
    /** The way to a target is laid anew once that has moved by this share of the distance to it. */
    private static final double DRIFT = 0.25;

    private final Client client;
    private final Swarm swarm;
    private final int index;
    private final RandomGenerator random;
    private final @Nullable Course course;
    private @Nullable Replica target;
    private double withinM;
    private @Nullable Vec3 aim;

    /** Without a course, orders are ignored. */
    Helm(Client client, Swarm swarm, int index, @Nullable Course course) {
        this.client = client;
        this.swarm = swarm;
        this.index = index;
        this.random = swarm.randomFor(index, "game");
        this.course = course;
    }

    @Override
    public Client client() {
        return client;
    }

    @Override
    public Avatar avatar() {
        return client.avatar().orElseThrow();
    }

    @Override
    public List<Long> others() {
        return swarm.roster.honestIdsBut(index);
    }

    @Override
    public void count(String counter, long amount) {
        swarm.counters.add(counter, amount);
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    public Optional<Replica> nearest(Class<? extends Message> kind) {
        String name = Prototypes.nameOf(kind);
        Vec3 here = avatar().position();
        Replica nearest = null;
        double nearestM = Double.POSITIVE_INFINITY;
        for (Replica other : client.replicas()) {
            double distanceM = other.state().kind().equals(name) ? here.groundDistanceTo(other.position()) : nearestM;
            if (distanceM < nearestM) {
                nearest = other;
                nearestM = distanceM;
            }
        }
        return Optional.ofNullable(nearest);
    }

    @Override
    public void walkTo(Vec3 goal) {
        if (!goal.isFinite()) {
            throw new IllegalArgumentException("a bot cannot walk to " + goal);
        }
        target = null;
        if (course != null) {
            course.headFor(Vec3.of(goal.x(), goal.y()));
        }
    }

    @Override
    public void chase(Replica newTarget, double newWithinM) {
        if (!(newWithinM >= 0)) {
            throw new IllegalArgumentException("a bot cannot come within " + newWithinM + " m of anything");
        }
        aim = target == null ? null : aim;
        target = newTarget;
        withinM = newWithinM;
    }

    @Override
    public void stand() {
        target = null;
        if (course != null) {
            course.stand();
        }
    }

    @Override
    public void roam() {
        target = null;
        if (course != null) {
            course.roam();
        }
    }

    /** Carries on a chase. Call it on each frame. */
    void keepUp() {
        if (target == null || course == null) {
            return;
        }
        target = client.replica(target.id()).orElse(null);
        if (target == null) {
            course.roam();
            return;
        }
        Vec3 there = target.position();
        double distanceM = avatar().position().groundDistanceTo(there);
        if (distanceM <= withinM) {
            aim = null;
            course.stand();
        } else if (aim == null || aim.groundDistanceTo(there) > DRIFT * distanceM) {
            aim = Vec3.of(there.x(), there.y());
            course.headFor(aim);
        }
    }
}
