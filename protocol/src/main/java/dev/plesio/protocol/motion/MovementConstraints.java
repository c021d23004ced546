package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Patch;
import java.util.List;

/**
 * What the server may change under a moving client. Moves echo the number of the one that they were made on.
 *
 * @param number rises with each change
 * @param maxSpeed in metres a second, or zero for the world's
 * @param patches those nearby. A later one overrides an earlier one.
 */
public record MovementConstraints(long number, double maxSpeed, List<Patch> patches) {
    public static final MovementConstraints USUAL = new MovementConstraints(0, 0, List.of());
}
