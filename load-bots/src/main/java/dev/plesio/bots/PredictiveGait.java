package dev.plesio.bots;

import dev.plesio.bots.measure.Truth;
import dev.plesio.bots.measure.Window;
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

/** Puts the avatar where the script has it on every frame. The script's walk is the true path. */
final class PredictiveGait implements Gait {
    private final Script script;
    private final Truth truth;
    private final Window window;

    private @Nullable Walker walker;
    private boolean offCourse;
    private boolean replaying;
    private long dueNs;

    PredictiveGait(Script script, Truth truth, Window window) {
        this.script = script;
        this.truth = truth;
        this.window = window;
    }

    @Override
    public void step(Client client, Avatar avatar, long frameDueNs) {
        dueNs = frameDueNs;
        long nowNs = client.frameNanos();
        Walk walk = walkAt(nowNs, avatar);
        truth.follow(walk);
        Vec3 position = walk.at(nowNs);
        avatar.moveTo(position, walk.velocityAt(nowNs));
        // After a very long frame the client stops the avatar short.
        offCourse = !avatar.position().equals(position);
    }

    @Override
    public void onSent(long command, Motion motion) {
        truth.sent().add(dueNs, motion);
    }

    @Override
    public void onCorrected(Avatar avatar, Refusal reason) {
        offCourse = true;
    }

    private Walk walkAt(long nowNs, Avatar avatar) {
        if (walker == null) {
            walker = new Walker(script, nowNs, avatar.position());
        }
        if (script instanceof Replay replay && !replaying && window.isSet()) {
            replaying = true;
            replay.beginAt(window.fromNs());
            offCourse = true;
        }
        if (offCourse) {
            walker.restart(nowNs, avatar.position());
        }
        return walker.walkAt(nowNs);
    }
}
