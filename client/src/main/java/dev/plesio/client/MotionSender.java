package dev.plesio.client;

import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.CornerTolerance;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionCodec;
import java.util.ArrayDeque;
import java.util.List;

/** The sender's half of dead reckoning: the ghost that everyone else sees, and the moves that await a verdict. */
final class MotionSender {
    /** A flick of the mouse passes the turn threshold on every frame, which would flood the server. */
    private static final int MIN_TURN_GAP_MS = 50;

    /** The server lets a move be this much older than the last pong. */
    private static final int PONG_GRACE_MS = 50;

    private record Sent(long command, Motion motion) {}

    private final CurrentWorld currentWorld;
    private final CommandSender commandSender;
    private final Listener listener;
    private final ArrayDeque<Sent> unverified = new ArrayDeque<>();

    private MotionRules usual;
    private Track ghost;

    private long echo;
    private long echoedFooting = MovementConstraints.USUAL.number();

    MotionSender(CurrentWorld currentWorld, Wire.Entered entered, CommandSender commandSender, Listener listener) {
        this.currentWorld = currentWorld;
        this.usual = currentWorld.world().rules();
        this.commandSender = commandSender;
        this.listener = listener;
        this.ghost = new Track(MotionCodec.read(entered.getMotion()), usual, terrain());
        this.echo = entered.getCorrection();
    }

    /** The rules that the avatar moves and sends by, at its footing's speed. */
    MotionRules rules() {
        return usual.withMaxSpeed(currentWorld.constraints().maxSpeed());
    }

    void setRules(MotionRules newRules) {
        usual = newRules;
        ghost = new Track(ghost.motion(), usual, ghost.terrain());
    }

    /** With the footing's patches. */
    Terrain terrain() {
        return currentWorld.world().terrain();
    }

    /** Where a motion that the client makes now leads. The zone stamps it with the same speed. */
    Track track(Motion motion) {
        return new Track(motion.withMaxSpeed(currentWorld.constraints().maxSpeed()), usual, terrain());
    }

    /** The number of the last correction. */
    long echo() {
        return echo;
    }

    /** Whether the server has yet to be told that the client has the newest footing. */
    boolean owesFooting() {
        return echoedFooting != currentWorld.constraints().number();
    }

    /** A move has echoed the footing, or a walk was asked for, which the server makes on its newest. */
    void footingTold() {
        echoedFooting = currentWorld.constraints().number();
    }

    Track ghost() {
        return ghost;
    }

    /** No move may be stamped before this world time: a pong or an action has made the avatar's path final so far. */
    long finalMs(FrameClock time) {
        return Math.max(time.toWorldMs(commandSender.answeredMs()) - PONG_GRACE_MS, commandSender.actedMs());
    }

    /** Whether the ghost has strayed or turned from the truth, a wall has come between them, or a heartbeat is due. */
    boolean isDue(long nowMs, Vec3 truth, Orientation facing) {
        Vec3 led = ghost.positionAt(nowMs);
        return led.distanceTo(truth) > usual.thresholdM()
                || nowMs - ghost.motion().timeMs() >= usual.heartbeatMs()
                || !isClear(ghost, led, truth)
                || hasTurned(nowMs, facing);
    }

    /** Whether a motion may start at {@code truth} after this track. Half the allowance is left for clock error. */
    boolean canHop(Track track, long nowMs, Vec3 truth) {
        Vec3 led = track.positionAt(nowMs);
        return led.groundDistanceTo(truth) <= rules().allowanceM() / 2
                && Math.abs(led.z() - truth.z()) <= usual.climbAllowanceM() / 2
                && isClear(track, led, truth);
    }

    /** Makes a motion the ghost's, and adds it to the next frame. */
    void add(Motion exact) {
        Motion motion = exact.rounded();
        ghost = track(motion);
        footingTold();
        long command = commandSender.add(Wire.Command.newBuilder()
                .setMove(Wire.Move.newBuilder()
                        .setMotion(MotionCodec.write(motion))
                        .setEcho(echo)
                        .setFooting(echoedFooting)));
        unverified.add(new Sent(command, motion));
        listener.onSent(command, motion);
    }

    void flush() {
        commandSender.flush();
    }

    /** Takes a motion that the server has made. */
    void follow(Motion motion) {
        ghost = new Track(motion, usual, terrain());
    }

    void settle(long command) {
        while (!unverified.isEmpty() && unverified.getFirst().command <= command) {
            unverified.removeFirst();
        }
    }

    /** Every move sent so far was either accepted before the correction, or is void; and so may its footing be. */
    void correct(Wire.Correction correction) {
        unverified.clear();
        echo = correction.getNumber();
        echoedFooting = MovementConstraints.USUAL.number();
        follow(MotionCodec.read(correction.getMotion()));
    }

    List<Motion> unverified() {
        return unverified.stream().map(Sent::motion).toList();
    }

    private boolean hasTurned(long nowMs, Orientation facing) {
        return usual.turnThresholdRad() > 0
                && nowMs - ghost.motion().timeMs() >= MIN_TURN_GAP_MS
                && ghost.orientationAt(nowMs).angleTo(facing) > usual.turnThresholdRad();
    }

    /** As the verifier has it: among the patches of the track, or among those of now. */
    private boolean isClear(Track track, Vec3 led, Vec3 truth) {
        Vec3 claimed = Centimetres.roundPosition(truth);
        return CornerTolerance.isClear(led, claimed, usual, track.terrain())
                || CornerTolerance.isClear(led, claimed, usual, terrain().from(led));
    }
}
