package dev.plesio.protocol.level;

import dev.plesio.protocol.terrain.Box;
import org.jspecify.annotations.Nullable;

/**
 * What a body touches with its feet.
 *
 * @param z the height at which it stands there
 * @param walkable false for a surface that is too steep to climb, which can only keep a body from falling
 * @param underFeet whether some walkable surface is straight under its feet, and not only beside them
 * @param slope the rise for each metre, of the steepest walkable surface or edge that it touches
 * @param platform the solid entity that it stands on, if any
 */
public record Support(
        double z,
        boolean walkable,
        boolean underFeet,
        double slope,
        @Nullable Box platform) {}
