package dev.plesio.bots.bot;

import dev.plesio.bots.measure.GroundTruth;
import dev.plesio.bots.run.RunContext;
import dev.plesio.bots.walk.Navigator;
import dev.plesio.bots.walk.Replay;
import dev.plesio.bots.walk.Script;
import dev.plesio.bots.walk.Walk;
import dev.plesio.bots.walk.Walker;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import org.jspecify.annotations.Nullable;

/** Puts the avatar where its course has it on every frame. That walk is the true path, except during a push. */
final class PredictiveDriver implements MovementDriver {
    private final Navigator navigator;
    private final Script script;
    private final GroundTruth truth;
    private final RunContext context;

    private @Nullable Walker walker;
    private @Nullable Motion push;
    private boolean offCourse;
    private boolean replaying;
    private long dueNs;
    private long lastFrameNs;

    /** The script is the run's, which the course falls back on. */
    PredictiveDriver(Navigator navigator, Script script, GroundTruth truth, RunContext context) {
        this.navigator = navigator;
        this.script = script;
        this.truth = truth;
        this.context = context;
    }

    @Override
    public void step(Client client, Avatar avatar, long frameDueNs) {
        dueNs = frameDueNs;
        if (push != null && avatar.isPushed()) {
            truth.follow(MovementDriver.pathOf(client.world().orElseThrow().track(push), client));
        }
        push = null;
        if (avatar.isPushed()) {
            offCourse = true;
            return;
        }
        long nowNs = client.frameNanos();
        Walk walk = walkAt(nowNs, avatar);
        truth.follow(walk);
        Vec3 position = walk.at(nowNs);
        avatar.moveTo(position, walk.velocityAt(nowNs));
        // After a very long frame the client stops the avatar short.
        offCourse = !avatar.position().equals(position);
        lastFrameNs = nowNs;
    }

    @Override
    public void onDisplaced(Avatar avatar, Motion motion) {
        push = motion;
        offCourse = true;
        dueNs = context.clockNs.getAsLong();
    }

    /** The client answers with a motion at once, which no earlier frame owed. */
    @Override
    public void onFootingChanged(Avatar avatar) {
        dueNs = context.clockNs.getAsLong();
    }

    @Override
    public void onSent(long command, Motion motion) {
        truth.sent().addUnlessRepeated(dueNs, motion);
    }

    @Override
    public void onCorrected(Avatar avatar, Refusal reason) {
        offCourse = true;
    }

    private Walk walkAt(long nowNs, Avatar avatar) {
        if (walker == null) {
            walker = new Walker(navigator, nowNs, avatar.position());
            lastFrameNs = nowNs;
        }
        if (script instanceof Replay replay && !replaying && context.window.isSet()) {
            replaying = true;
            replay.beginAt(context.window.fromNs());
            offCourse = true;
        }
        if (navigator.takeChange() || offCourse) {
            // A bot that only changes its mind does not lose a frame over it.
            long fromNs = offCourse ? nowNs : lastFrameNs;
            walker.restart(fromNs, avatar.position());
            walker.walkAt(fromNs);
        }
        return walker.walkAt(nowNs);
    }
}
