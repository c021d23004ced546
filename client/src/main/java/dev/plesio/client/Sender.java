package dev.plesio.client;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Hop;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;

/** The sender's half of dead reckoning: the ghost that everyone else sees, and the moves that await a verdict. */
final class Sender {
    /** More than a server takes before it says goodbye, so this is reached only on a dead link. */
    private static final int MAX_UNVERIFIED = 4_096;

    /** A flick of the mouse passes the turn threshold on every frame, which would flood the server. */
    private static final int MIN_TURN_GAP_MS = 50;

    private record Sent(long command, Motion motion) {}

    private final Terrain terrain;
    private final Uplink uplink;
    private final Listener listener;
    private final Consumer<String> abandon;
    private final ArrayDeque<Sent> unverified = new ArrayDeque<>();

    private MotionRules rules;
    private Track ghost;

    private long echo;

    Sender(WorldInfo world, Wire.Entered entered, Uplink uplink, Listener listener, Consumer<String> abandon) {
        this.terrain = world.terrain();
        this.rules = world.rules();
        this.uplink = uplink;
        this.listener = listener;
        this.abandon = abandon;
        this.ghost = track(Motions.read(entered.getMotion()));
        this.echo = entered.getCorrection();
    }

    /** The rules that the avatar moves and sends by. */
    MotionRules rules() {
        return rules;
    }

    void setRules(MotionRules newRules) {
        rules = newRules;
        ghost = track(ghost.motion());
    }

    Track track(Motion motion) {
        return new Track(motion, rules, terrain);
    }

    Track ghost() {
        return ghost;
    }

    /** Whether the ghost has strayed or turned from the truth, a wall has come between them, or a heartbeat is due. */
    boolean isDue(long nowMs, Vec3 truth, Orientation facing) {
        Vec3 led = ghost.positionAt(nowMs);
        return led.distanceTo(truth) > rules.thresholdM()
                || nowMs - ghost.motion().timeMs() >= rules.heartbeatMs()
                || !isClear(led, truth)
                || hasTurned(nowMs, facing);
    }

    /** Whether a motion may start at {@code truth} after this track. Half the allowance is left for clock error. */
    boolean canHop(Track track, long nowMs, Vec3 truth) {
        Vec3 led = track.positionAt(nowMs);
        return led.groundDistanceTo(truth) <= rules.allowanceM() / 2
                && Math.abs(led.z() - truth.z()) <= rules.climbAllowanceM() / 2
                && isClear(led, truth);
    }

    /** Makes a motion the ghost's, and adds it to the next frame. */
    void add(Motion exact) {
        Motion motion = exact.rounded();
        ghost = track(motion);
        if (unverified.size() >= MAX_UNVERIFIED) {
            abandon.accept(MAX_UNVERIFIED + " moves had no verdict from the server");
            return;
        }
        long command = uplink.add(Wire.Command.newBuilder()
                .setMove(Wire.Move.newBuilder().setMotion(Motions.write(motion)).setEcho(echo)));
        unverified.add(new Sent(command, motion));
        listener.onSent(command, motion);
    }

    void flush() {
        uplink.flush();
    }

    /** Takes a motion that the server has made. */
    void follow(Motion motion) {
        ghost = track(motion);
    }

    void settle(long command) {
        while (!unverified.isEmpty() && unverified.getFirst().command <= command) {
            unverified.removeFirst();
        }
    }

    /** Every move sent so far was either accepted before the refused one, or built on it and void. */
    void correct(Wire.Correction correction) {
        unverified.clear();
        echo = correction.getNumber();
        ghost = track(Motions.read(correction.getMotion()));
    }

    List<Motion> unverified() {
        return unverified.stream().map(Sent::motion).toList();
    }

    private boolean hasTurned(long nowMs, Orientation facing) {
        return rules.turnThresholdRad() > 0
                && nowMs - ghost.motion().timeMs() >= MIN_TURN_GAP_MS
                && ghost.orientationAt(nowMs).angleTo(facing) > rules.turnThresholdRad();
    }

    private boolean isClear(Vec3 led, Vec3 truth) {
        return Hop.isClear(led, Centimetres.roundPosition(truth), rules, terrain);
    }
}
