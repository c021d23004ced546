package dev.plesio.microbench;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.settings.Settings;
import java.util.List;
import java.util.random.RandomGenerator;

/** Flat ground with the default settings, and walks on it. */
final class FlatWorlds {
    private static final double SPEED = 5;

    private FlatWorlds() {}

    static WorldInfo of(int sideM) {
        return Settings.read(null, List.of("world.size=" + sideM)).worldConfig().info();
    }

    /** A walk towards a random point of the ground. */
    static Motion walk(WorldInfo world, Vec3 from, long timeMs, RandomGenerator random) {
        Vec3 offset = anywhere(world, random).minus(from);
        return Motion.walking(timeMs, from, offset.times(SPEED / offset.groundLength()))
                .rounded();
    }

    static Vec3 anywhere(WorldInfo world, RandomGenerator random) {
        Vec3 corner = world.terrain().high();
        return Vec3.of(random.nextDouble(corner.x()), random.nextDouble(corner.y()));
    }
}
