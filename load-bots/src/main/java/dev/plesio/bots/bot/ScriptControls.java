package dev.plesio.bots.bot;

import com.google.protobuf.Message;
import dev.plesio.bots.run.RunContext;
import dev.plesio.bots.walk.Navigator;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Replica;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The implementation of the bot API that a game's script calls. */
final class ScriptControls implements dev.plesio.client.bot.Bot {
    /** The path to a target is planned again once the target has moved by this fraction of its distance. */
    private static final double DRIFT = 0.25;

    private final Client client;
    private final RunContext context;
    private final int index;
    private final RandomGenerator random;
    private final @Nullable Navigator navigator;
    private @Nullable Replica target;
    private double withinM;
    private @Nullable Vec3 aim;

    /** Without a navigator, orders are ignored. */
    ScriptControls(Client client, RunContext context, int index, @Nullable Navigator navigator) {
        this.client = client;
        this.context = context;
        this.index = index;
        this.random = context.randomFor(index, "game");
        this.navigator = navigator;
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
        return context.truths.honestIdsBut(index);
    }

    @Override
    public void count(String counter, long amount) {
        context.counters.add(counter, amount);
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
        if (navigator != null) {
            navigator.headFor(Vec3.of(goal.x(), goal.y()));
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
        if (navigator != null) {
            navigator.stand();
        }
    }

    @Override
    public void roam() {
        target = null;
        if (navigator != null) {
            navigator.roam();
        }
    }

    /** Continues a chase. Call it on each frame. */
    void updateChase() {
        if (target == null || navigator == null) {
            return;
        }
        target = client.replica(target.id()).orElse(null);
        if (target == null) {
            navigator.roam();
            return;
        }
        Vec3 there = target.position();
        double distanceM = avatar().position().groundDistanceTo(there);
        if (distanceM <= withinM) {
            aim = null;
            navigator.stand();
        } else if (aim == null || aim.groundDistanceTo(there) > DRIFT * distanceM) {
            aim = Vec3.of(there.x(), there.y());
            navigator.headFor(aim);
        }
    }
}
