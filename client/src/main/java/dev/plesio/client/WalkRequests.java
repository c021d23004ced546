package dev.plesio.client;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.MotionCodec;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The client's half of verified sync: it asks the server for each walk, and moves only by the answers. */
final class WalkRequests {
    private final MotionSender sender;
    private final CommandSender commandSender;
    private final Set<Long> awaited = new HashSet<>();
    private final Set<Long> overtaken = new HashSet<>();
    private Vec3 goal = Vec3.ZERO;
    private double speed;
    private boolean leading;

    WalkRequests(MotionSender sender, CommandSender commandSender) {
        this.sender = sender;
        this.commandSender = commandSender;
    }

    long ask(Vec3 newGoal, double newSpeed) {
        if (!(newSpeed >= 0) || !sender.terrain().contains(newGoal)) {
            throw new IllegalArgumentException("cannot walk to " + newGoal + " at " + newSpeed + " m/s");
        }
        goal = newGoal;
        speed = newSpeed;
        leading = true;
        return send();
    }

    /** One motion lasts no longer than a heartbeat allows, and keeps its footing. Then the walk is asked for again. */
    void renewIfDue(long nowMs) {
        Track track = sender.ghost();
        Motion motion = track.motion();
        boolean underWay = !awaited.isEmpty() || (motion.walkMs() > 0 && nowMs < track.stopMs());
        boolean runsOut = awaited.isEmpty()
                && motion.walkMs() >= track.rules().horizonMs()
                && nowMs - motion.timeMs() >= track.rules().heartbeatMs()
                && track.stopMs() >= motion.timeMs() + motion.walkMs();
        if (leading && (runsOut || (underWay && sender.owesFooting()))) {
            send();
            sender.footingTold();
        }
    }

    /** The verdict as it holds now, if it answers a walk. One that a correction has overtaken leads nowhere. */
    Optional<Wire.Verdict> answer(Wire.Verdict verdict) {
        if (overtaken.remove(verdict.getCommand())) {
            return Optional.of(verdict.toBuilder()
                    .clearMotion()
                    .setRefusal(Refusal.REFUSAL_OVERTAKEN)
                    .build());
        }
        return awaited.remove(verdict.getCommand()) ? Optional.of(verdict) : Optional.empty();
    }

    /** A correction ends the walk, and those that were asked for before it. */
    void overtake() {
        overtaken.addAll(awaited);
        awaited.clear();
        leading = false;
    }

    /** The walks up to this command that have had no verdict, oldest first. */
    List<Long> unanswered(long command) {
        return Stream.concat(overtaken.stream(), awaited.stream())
                .filter(number -> number <= command)
                .sorted()
                .toList();
    }

    /** Whether the avatar goes by the server's motions. */
    boolean isLeading() {
        return leading;
    }

    /** Gives the avatar back to the game, unless the server has yet to say where a walk takes it. */
    boolean release() {
        leading = leading && !awaited.isEmpty();
        return !leading;
    }

    private long send() {
        long command = commandSender.add(Wire.Command.newBuilder()
                .setWalk(Wire.Walk.newBuilder()
                        .setGoal(MotionCodec.writePosition(goal))
                        .setSpeedCmPerS(
                                Centimetres.of(Math.min(speed, sender.rules().maxSpeed())))
                        .setEcho(sender.echo())));
        commandSender.flush();
        awaited.add(command);
        return command;
    }
}
