package dev.plesio.bots;

import dev.plesio.bots.cheat.Forger;
import dev.plesio.bots.cheat.Tap;
import dev.plesio.bots.measure.Census;
import dev.plesio.bots.measure.Tally;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Listener;
import dev.plesio.client.Resumption;
import dev.plesio.client.Transport;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.wire.WorldInfo;
import org.jspecify.annotations.Nullable;

/** A bot that stands through the ramp, and forges moves from then on. */
final class Cheater implements Role, Listener {
    private final int index;
    private final Swarm swarm;
    private final Tally tally;
    private final Tap tap;
    private @Nullable Forger forger;
    private WorldKey world = WorldKey.MAIN;

    Cheater(int index, Swarm swarm, Tally tally, Transport transport) {
        this.index = index;
        this.swarm = swarm;
        this.tally = tally;
        this.tap = new Tap(transport);
    }

    @Override
    public Transport transport() {
        return tap.transport();
    }

    @Override
    public Listener listener() {
        return this;
    }

    @Override
    public void onResumed(Resumption how) {
        tally.add(Tally.Count.RESUMES, 1);
    }

    @Override
    public Vec3 prepare(Stage stage) {
        forger = new Forger(
                swarm.plan.cheat().orElseThrow(),
                stage.scene().copy(),
                swarm.randomFor(index),
                swarm.plan.jitter(),
                tap,
                swarm.roster.get(index).sent(),
                tally,
                swarm.clockNs);
        return forger.start();
    }

    @Override
    public void act(Client client, Avatar avatar, long dueNs) {
        if (forger != null && !client.isInterrupted() && swarm.window.covers(dueNs)) {
            WorldInfo around = client.world().orElseThrow();
            if (!client.worldKey().equals(world)) {
                world = client.worldKey();
                forger.enter(swarm.stage().orElseThrow().sceneOn(world.map(), around));
            }
            forger.heed(around.terrain(), avatar.maxSpeed());
            forger.frame(dueNs, client.frameNanos(), client.worldTimeMs());
        }
    }

    @Override
    public void audit(Client client, Census census) {
        // A cheater has no true position, and so no view that could be right or wrong.
    }

    @Override
    public void forgetRamp() {
        // It has done nothing yet.
    }

    @Override
    public void finish(long nowNs) {
        if (forger != null) {
            forger.finish(nowNs);
        }
    }
}
