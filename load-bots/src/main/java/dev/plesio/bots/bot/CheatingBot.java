package dev.plesio.bots.bot;

import dev.plesio.bots.ResolvedPlan;
import dev.plesio.bots.cheat.CheatSender;
import dev.plesio.bots.cheat.FrameInterceptor;
import dev.plesio.bots.measure.GroundTruthGrid;
import dev.plesio.bots.measure.Stats;
import dev.plesio.bots.run.RunContext;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Listener;
import dev.plesio.client.Resumption;
import dev.plesio.client.Transport;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.wire.WorldInfo;
import org.jspecify.annotations.Nullable;

/** A bot that stands still during the ramp, and then sends forged moves. */
final class CheatingBot implements Role, Listener {
    private final int index;
    private final RunContext context;
    private final Stats stats;
    private final FrameInterceptor interceptor;
    private @Nullable CheatSender cheatSender;
    private WorldKey world = WorldKey.MAIN;

    CheatingBot(int index, RunContext context, Stats stats, Transport transport) {
        this.index = index;
        this.context = context;
        this.stats = stats;
        this.interceptor = new FrameInterceptor(transport);
    }

    @Override
    public Transport transport() {
        return interceptor.transport();
    }

    @Override
    public Listener listener() {
        return this;
    }

    @Override
    public void onResumed(Resumption how) {
        stats.add(Stats.Count.RESUMES, 1);
    }

    @Override
    public Vec3 prepare(ResolvedPlan resolvedPlan) {
        cheatSender = new CheatSender(
                context.plan.cheat().orElseThrow(),
                resolvedPlan.botMap().copy(),
                context.randomFor(index),
                context.plan.jitter(),
                interceptor,
                context.truths.get(index).sent(),
                stats,
                context.clockNs);
        return cheatSender.start();
    }

    @Override
    public void act(Client client, Avatar avatar, long dueNs) {
        if (cheatSender != null && !client.isInterrupted() && context.window.covers(dueNs)) {
            WorldInfo around = client.world().orElseThrow();
            if (!client.worldKey().equals(world)) {
                world = client.worldKey();
                cheatSender.enter(context.resolvedPlan().orElseThrow().mapFor(world.map(), around));
            }
            cheatSender.setConstraints(around.terrain(), avatar.maxSpeed());
            cheatSender.frame(dueNs, client.frameNanos(), client.worldTimeMs());
        }
    }

    @Override
    public void audit(Client client, GroundTruthGrid grid) {
        // A cheater has no true position, and so no view that could be right or wrong.
    }

    @Override
    public void discardRampStats() {
        // It has done nothing yet.
    }

    @Override
    public void finish(long nowNs) {
        if (cheatSender != null) {
            cheatSender.finish(nowNs);
        }
    }
}
