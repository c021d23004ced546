package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Patch;
import java.util.List;

/**
 * What the rules may change while a client is moving: its maximum speed and the doors near it. The wire calls this a
 * {@code Footing}. Each move echoes the number of the constraints that it was made under, and is checked against those.
 *
 * @param number increases with each change
 * @param maxSpeed in metres a second, or zero for the world's
 * @param patches the blocked or opened tiles nearby. A later patch overrides an earlier one.
 */
public record MovementConstraints(long number, double maxSpeed, List<Patch> patches) {
    public static final MovementConstraints USUAL = new MovementConstraints(0, 0, List.of());
}
