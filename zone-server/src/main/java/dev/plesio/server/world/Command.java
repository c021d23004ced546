package dev.plesio.server.world;

import dev.plesio.protocol.motion.Motion;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/**
 * A client's move on its way to a zone.
 *
 * @param number one more than the previous command's
 * @param arrivalMs when the gateway read it
 * @param echo the number of the last correction that the client had applied
 */
public record Command(long number, long arrivalMs, Motion move, long echo) {
    /** This many fit one message between nodes with room to spare. */
    private static final int BATCH = 256;

    /** Hands the commands to {@code send}, in order and in batches of a safe size. */
    public static void inBatches(Collection<Command> commands, Consumer<List<Command>> send) {
        Batches.of(commands, BATCH).forEach(send);
    }
}
