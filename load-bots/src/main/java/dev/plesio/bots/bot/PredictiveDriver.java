package dev.plesio.bots.bot;

import dev.plesio.bots.measure.GroundTruth;
import dev.plesio.bots.run.RunContext;
import dev.plesio.bots.walk.Navigator;
import dev.plesio.bots.walk.PathGenerator;
import dev.plesio.bots.walk.PathLookahead;
import dev.plesio.bots.walk.TimedPath;
import dev.plesio.bots.walk.TraceReplay;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import org.jspecify.annotations.Nullable;

/** Moves the avatar on every frame to where its generated path is. That path is the ground truth, except in a push. */
final class PredictiveDriver implements MovementDriver {
    private final Navigator navigator;
    private final PathGenerator generator;
    private final GroundTruth truth;
    private final RunContext context;

    private @Nullable PathLookahead lookahead;
    private @Nullable Motion push;
    private boolean offCourse;
    private boolean replaying;
    private long dueNs;
    private long lastFrameNs;

    /** The generator is the run's own, which the navigator uses when the bot has no order. */
    PredictiveDriver(Navigator navigator, PathGenerator generator, GroundTruth truth, RunContext context) {
        this.navigator = navigator;
        this.generator = generator;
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
        TimedPath walk = walkAt(nowNs, avatar);
        Terrain terrain = navigator.map().terrain();
        if (!terrain.solids().isEmpty() && !navigator.map().isClear(avatar.position(), walk.at(nowNs))) {
            // A solid has appeared on the path since it was planned.
            offCourse = true;
            walk = walkAt(nowNs, avatar);
        }
        truth.follow(walk);
        Vec3 position = walk.at(nowNs);
        Vec3 velocity = walk.velocityAt(nowNs);
        if (avatar.seat().isPresent() && velocity.groundLength() > 0) {
            // A mount faces the way that it goes, which swings its seats round.
            avatar.face(Orientation.heading(Math.atan2(velocity.y(), velocity.x())), Vec3.ZERO);
        }
        avatar.moveTo(position, velocity);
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

    /** The client sends a motion at once, so its latency counts from now and not from the frame's due time. */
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

    private TimedPath walkAt(long nowNs, Avatar avatar) {
        if (lookahead == null) {
            lookahead = new PathLookahead(navigator, nowNs, avatar.position());
            lastFrameNs = nowNs;
        }
        if (generator instanceof TraceReplay replay && !replaying && context.window.isSet()) {
            replaying = true;
            replay.beginAt(context.window.fromNs());
            offCourse = true;
        }
        if (navigator.takeChange() || offCourse) {
            // A bot that has only changed its goal continues from its last frame, and so loses no movement.
            long fromNs = offCourse ? nowNs : lastFrameNs;
            lookahead.restart(fromNs, avatar.position());
            lookahead.walkAt(fromNs);
        }
        return lookahead.walkAt(nowNs);
    }
}
