package dev.plesio.server.core.messages;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.runtime.Batches;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a client asks for, on its way to a zone.
 *
 * @param number one more than the previous command's
 * @param earliestMs the gateway knows that it was made no sooner
 * @param arrivalMs when the gateway read it
 */
public record Command(long number, long earliestMs, long arrivalMs, Intent intent) {
    /** Bounds any command but for a message's payload. */
    private static final int BYTES = 1_000;

    /** The kinds of command. */
    public sealed interface Intent {}

    /**
     * Replaces the avatar's motion.
     *
     * @param echo the number of the last correction that the client had applied
     * @param footing the number of the last footing that it had
     */
    public record Move(Motion motion, long echo, long footing) implements Intent {}

    /** Asks the zone to move the avatar, at a speed in metres a second. */
    public record Walk(Vec3 goal, double speed, long echo) implements Intent {}

    public record Act(ClientAction action) implements Intent {}

    /** One that the gateway refused. It goes to the zone all the same, so that verdicts come in order. */
    public record Refused(Refusal refusal) implements Intent {}

    public int payloadBytes() {
        return intent instanceof Act act ? act.action.payload().length : 0;
    }

    /** Hands the commands to {@code send}, in order and in batches of a safe size. */
    public static void inBatches(Collection<Command> commands, Consumer<List<Command>> send) {
        Batches.of(commands, Command::bytes).forEach(send);
    }

    public static List<Command> firstBatch(Collection<Command> commands) {
        return Batches.at(Batches.of(commands, Command::bytes), 0);
    }

    private int bytes() {
        return BYTES + payloadBytes();
    }
}
