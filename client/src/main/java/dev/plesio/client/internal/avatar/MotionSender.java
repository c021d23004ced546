package dev.plesio.client.internal.avatar;

import dev.plesio.client.internal.avatar.AvatarMover.SentListener;
import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.internal.net.CommandSender;
import dev.plesio.client.internal.session.CurrentWorld;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.CornerTolerance;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Solids;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionCodec;
import java.util.ArrayDeque;
import java.util.List;

/**
 * The sender's half of dead reckoning. It extrapolates the last motion that was sent, exactly as the server and other
 * clients do, and so knows when the error is large enough to need a new one. It also keeps the moves that the server
 * has not yet acknowledged.
 */
final class MotionSender {
    /** A flick of the mouse passes the turn threshold on every frame, which would flood the server. */
    private static final int MIN_TURN_GAP_MS = 50;

    /** The server lets a move be this much older than the last pong. */
    private static final int PONG_GRACE_MS = 50;

    private record Sent(long command, Motion motion) {}

    private final CurrentWorld currentWorld;
    private final CommandSender commandSender;
    private final SentListener listener;
    private final ArrayDeque<Sent> unverified = new ArrayDeque<>();

    private MotionRules baseRules;
    private Track extrapolated;

    private long echo;
    private long echoedConstraints = MovementConstraints.USUAL.number();

    MotionSender(CurrentWorld currentWorld, Wire.Entered entered, CommandSender commandSender, SentListener listener) {
        this.currentWorld = currentWorld;
        this.baseRules = currentWorld.world().rules();
        this.commandSender = commandSender;
        this.listener = listener;
        this.extrapolated = new Track(MotionCodec.read(entered.getMotion()), baseRules, terrain());
        this.echo = entered.getCorrection();
    }

    /** The avatar's movement rules, with the maximum speed of its current constraints. */
    MotionRules rules() {
        return baseRules.withMaxSpeed(currentWorld.constraints().maxSpeed()).on(terrain());
    }

    void setRules(MotionRules newRules) {
        baseRules = newRules;
        extrapolated = new Track(extrapolated.motion(), baseRules, extrapolated.terrain());
    }

    /** The terrain, with the doors of the current constraints. */
    Terrain terrain() {
        return currentWorld.world().terrain();
    }

    /** Extrapolates a new motion as the zone will: capped at the current maximum speed, and stopped by solids. */
    Track track(Motion motion) {
        return new Track(motion.withMaxSpeed(currentWorld.constraints().maxSpeed()), baseRules, terrain())
                .stoppedBySolids();
    }

    /** The number of the last correction. Each move echoes it, so the server can ignore moves sent before it. */
    long echo() {
        return echo;
    }

    /** Whether the server has yet to learn that the client has the newest movement constraints. */
    boolean hasUnechoedConstraints() {
        return echoedConstraints != currentWorld.constraints().number();
    }

    /** Call after sending a move, which echoes the constraints, or a walk, for which the server uses its newest. */
    void markConstraintsEchoed() {
        echoedConstraints = currentWorld.constraints().number();
    }

    /** Where the server and other clients believe the avatar to be. */
    Track extrapolated() {
        return extrapolated;
    }

    /** The earliest world time that a move may carry. A pong or an action makes the avatar's earlier path final. */
    long earliestStampMs(FrameClock time) {
        return Math.max(time.toWorldMs(commandSender.lastPongMs()) - PONG_GRACE_MS, commandSender.lastActionMs());
    }

    /**
     * Whether a new motion must be sent: the extrapolated position or orientation is too far from the actual one, a
     * wall lies between the two positions, or a heartbeat is due.
     */
    boolean isDue(long nowMs, Vec3 actual, Orientation facing) {
        Vec3 predicted = extrapolated.positionAt(nowMs);
        return predicted.distanceTo(actual) > baseRules.on(terrain()).thresholdM()
                || nowMs - extrapolated.motion().timeMs() >= baseRules.heartbeatMs()
                || !isClear(extrapolated, predicted, actual)
                || hasTurned(nowMs, facing);
    }

    /**
     * Whether the server would accept a motion that starts at {@code actual} after this track. Only half of the
     * movement tolerance is used; the rest is left for clock error.
     */
    boolean canStartAt(Track track, long nowMs, Vec3 actual) {
        Vec3 predicted = track.positionAt(nowMs);
        return predicted.groundDistanceTo(actual) <= rules().allowanceM() / 2
                && Math.abs(predicted.z() - actual.z()) <= baseRules.climbAllowanceM() / 2
                && isClear(track, predicted, actual);
    }

    /** Adds a move to the next packet, and extrapolates from it from now on. */
    void add(Motion exact) {
        Motion rounded = exact.rounded();
        extrapolated = track(rounded);
        Motion motion = rounded.withStopMs(extrapolated.motion().stopMs());
        markConstraintsEchoed();
        long command = commandSender.add(Wire.Command.newBuilder()
                .setMove(Wire.Move.newBuilder()
                        .setMotion(MotionCodec.write(motion))
                        .setEcho(echo)
                        .setFooting(echoedConstraints)));
        unverified.add(new Sent(command, motion));
        listener.sent(command, motion);
    }

    void flush() {
        commandSender.flush();
    }

    /** Extrapolates from a motion that the server made. */
    void follow(Motion motion) {
        extrapolated = new Track(motion, baseRules, terrain());
    }

    /** Dates the last motion earlier, as the server has done if it was stamped in the future. */
    void backdate(long ms) {
        Motion motion = extrapolated.motion();
        extrapolated = new Track(motion.withTime(motion.timeMs() - ms), baseRules, extrapolated.terrain());
    }

    void acknowledge(long command) {
        while (!unverified.isEmpty() && unverified.getFirst().command <= command) {
            unverified.removeFirst();
        }
    }

    /**
     * Applies a correction. Each move sent so far was either accepted before it or will be ignored, so none is awaited
     * any more, and the constraints must be echoed again.
     */
    void correct(Wire.Correction correction) {
        unverified.clear();
        echo = correction.getNumber();
        echoedConstraints = MovementConstraints.USUAL.number();
        follow(MotionCodec.read(correction.getMotion()));
    }

    List<Motion> unverified() {
        return unverified.stream().map(Sent::motion).toList();
    }

    private boolean hasTurned(long nowMs, Orientation facing) {
        return baseRules.turnThresholdRad() > 0
                && nowMs - extrapolated.motion().timeMs() >= MIN_TURN_GAP_MS
                && extrapolated.orientationAt(nowMs).angleTo(facing) > baseRules.turnThresholdRad();
    }

    /** The verifier's wall test: the path must be clear with the track's doors, or with the current ones, and of the current solids. */
    private boolean isClear(Track track, Vec3 predicted, Vec3 actual) {
        Vec3 claimed = Centimetres.roundPosition(actual);
        Terrain atStart = terrain().solids().isEmpty()
                ? track.terrain().with(Solids.NONE)
                : track.terrain().with(terrain().solids()).from(track.motion().position());
        return CornerTolerance.isClear(predicted, claimed, baseRules, atStart)
                || CornerTolerance.isClear(
                        predicted, claimed, baseRules, terrain().from(predicted));
    }
}
