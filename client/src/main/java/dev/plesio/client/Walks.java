package dev.plesio.client;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.HashSet;
import java.util.Set;

/** The client's half of verified sync: it asks the server for each walk, and moves only by the answers. */
final class Walks {
    private final WorldInfo world;
    private final Uplink uplink;
    private final Set<Long> awaited = new HashSet<>();
    private Wire.Walk latest = Wire.Walk.getDefaultInstance();
    private boolean leading;

    Walks(WorldInfo world, Uplink uplink) {
        this.world = world;
        this.uplink = uplink;
    }

    long ask(Vec3 goal, double speed) {
        if (!(speed >= 0) || !world.terrain().contains(goal)) {
            throw new IllegalArgumentException("cannot walk to " + goal + " at " + speed + " m/s");
        }
        latest = Wire.Walk.newBuilder()
                .setGoal(Motions.writePosition(goal))
                .setSpeedCmPerS(Centimetres.of(Math.min(speed, world.rules().maxSpeed())))
                .build();
        leading = true;
        return send();
    }

    /** One motion lasts no longer than a heartbeat allows, so a longer walk is asked for again. */
    void renewIfDue(Motion motion, long nowMs) {
        if (awaited.isEmpty()
                && motion.walkMs() >= world.rules().horizonMs()
                && nowMs - motion.timeMs() >= world.rules().heartbeatMs()
                && world.track(motion).stopMs() >= motion.timeMs() + motion.walkMs()) {
            send();
        }
    }

    /** Whether this was a walk's number. */
    boolean answer(long command) {
        return awaited.remove(command);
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
        long command = uplink.add(Wire.Command.newBuilder().setWalk(latest));
        uplink.flush();
        awaited.add(command);
        return command;
    }
}
