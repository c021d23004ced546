package dev.plesio.client.internal.avatar;

import dev.plesio.client.internal.net.CommandSender;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Solids;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.MotionCodec;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The client's half of verified sync (server-authoritative movement). It asks the server for each walk, and the avatar
 * moves only by the motions that the server answers with.
 */
final class WalkRequests {
    private final MotionSender sender;
    private final CommandSender commandSender;
    private final Set<Long> awaited = new HashSet<>();
    private final Set<Long> cancelled = new HashSet<>();
    private Vec3 goal = Vec3.ZERO;
    private double speed;
    private boolean active;
    private Solids checkedSolids = Solids.NONE;

    WalkRequests(MotionSender sender, CommandSender commandSender) {
        this.sender = sender;
        this.commandSender = commandSender;
    }

    long request(Vec3 newGoal, double newSpeed) {
        if (sender.terrain().isLevel()) {
            throw new IllegalStateException("the server walks no avatar in a 3D level; move it with moveTo");
        }
        if (!(newSpeed >= 0) || !sender.terrain().contains(newGoal)) {
            throw new IllegalArgumentException("cannot walk to " + newGoal + " at " + newSpeed + " m/s");
        }
        goal = newGoal;
        speed = newSpeed;
        active = true;
        return send();
    }

    /** Asks for the walk again if its motion is about to run out, was made under old movement constraints, or leads into a new solid. */
    void renewIfDue(long nowMs) {
        Track track = sender.extrapolated();
        Motion motion = track.motion();
        boolean underWay = !awaited.isEmpty() || (motion.walkMs() > 0 && nowMs < track.stopMs());
        boolean runsOut = awaited.isEmpty()
                && motion.walkMs() >= track.rules().horizonMs()
                && nowMs - motion.timeMs() >= track.rules().heartbeatMs()
                && track.stopMs() >= motion.timeMs() + motion.walkMs();
        if (active && (runsOut || (underWay && (sender.hasUnechoedConstraints() || meetsNewSolid(track))))) {
            send();
            sender.markConstraintsEchoed();
        }
    }

    /** Returns the verdict if it answers a walk, and otherwise empty. A cancelled walk's verdict becomes a refusal. */
    Optional<Wire.Verdict> answer(Wire.Verdict verdict) {
        if (cancelled.remove(verdict.getCommand())) {
            return Optional.of(verdict.toBuilder()
                    .clearMotion()
                    .setRefusal(Refusal.REFUSAL_OVERTAKEN)
                    .build());
        }
        return awaited.remove(verdict.getCommand()) ? Optional.of(verdict) : Optional.empty();
    }

    /** Cancels the current walk and all unanswered ones, as a correction does. */
    void cancel() {
        cancelled.addAll(awaited);
        awaited.clear();
        active = false;
    }

    /** The walks up to this command that have had no verdict, oldest first. */
    List<Long> unanswered(long command) {
        return Stream.concat(cancelled.stream(), awaited.stream())
                .filter(number -> number <= command)
                .sorted()
                .toList();
    }

    /** Whether the avatar is following the server's motions. */
    boolean isActive() {
        return active;
    }

    /** Returns control to the game, unless a walk is still unanswered. Returns whether the game has control. */
    boolean release() {
        active = active && !awaited.isEmpty();
        return !active;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean meetsNewSolid(Track walk) {
        Terrain terrain = sender.terrain();
        if (!awaited.isEmpty() || terrain.solids() == checkedSolids) {
            return false;
        }
        checkedSolids = terrain.solids();
        return new Track(walk.motion(), walk.rules(), terrain).stoppedBySolids().stopMs() < walk.stopMs();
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
