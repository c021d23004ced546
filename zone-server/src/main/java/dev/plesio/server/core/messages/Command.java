package dev.plesio.server.core.messages;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.reliable.Sequenced;

/**
 * A client's move, walk or action, on its way to the zone.
 *
 * @param number its sequence number, one more than the previous command's
 * @param earliestMs the earliest time at which it can have been made, as far as the gateway can prove
 * @param arrivalMs when the gateway read it
 */
public record Command(long number, long earliestMs, long arrivalMs, Intent intent) implements Sequenced {
    /** Bounds the size of any command, apart from an action's payload. */
    public static final int OVERHEAD_BYTES = 1_000;

    /** The kinds of command. */
    public sealed interface Intent {}

    /**
     * Replaces the avatar's motion.
     *
     * @param echo the number of the last correction that the client had applied
     * @param constraints the number of the last movement constraints that the client had received
     */
    public record Move(Motion motion, long echo, long constraints) implements Intent {}

    /** Asks the zone to move the avatar, at a speed in metres a second. */
    public record Walk(Vec3 goal, double speed, long echo) implements Intent {}

    public record Act(ClientAction action) implements Intent {}

    /** A command that the gateway has refused. It still goes to the zone, so that verdicts come in order. */
    public record Refused(Refusal refusal) implements Intent {}

    public int payloadBytes() {
        return intent instanceof Act act ? act.action.payload().length : 0;
    }

    @Override
    public int bytes() {
        return OVERHEAD_BYTES + payloadBytes();
    }
}
