package dev.plesio.client;

import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.FootingCodec;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.protocol.wire.WorldInfo;

/** The world that the avatar is in, and the footing that the server last gave it there. */
final class CurrentWorld {
    private WorldKey key = WorldKey.MAIN;
    private MovementConstraints constraints = MovementConstraints.USUAL;
    private WorldInfo main;
    private WorldInfo world;

    CurrentWorld(WorldInfo main) {
        this.main = main;
        this.world = main;
    }

    /** Takes the main world from a later welcome. The avatar stays where it is until it has entered again. */
    void welcome(WorldInfo newMain) {
        main = newMain;
    }

    WorldKey key() {
        return key;
    }

    MovementConstraints constraints() {
        return constraints;
    }

    /** With the footing's patches. Its rules stay the world's, since they hold for others too. */
    WorldInfo world() {
        return world;
    }

    /** The same for a mover at this place, to which a door that has closed on it is open. */
    WorldInfo worldFrom(Vec3 position) {
        return world.terrain().isOpen(position)
                ? world
                : world.on(world.terrain().from(position));
    }

    /**
     * Takes what a frame says of either.
     *
     * @throws IllegalArgumentException if it describes no possible ground
     */
    void read(ServerFrame frame) {
        if (frame.hasEntered()) {
            key = WorldKey.MAIN;
            constraints = MovementConstraints.USUAL;
            world = main;
        }
        if (frame.getEntered().hasWorld()) {
            enter(frame.getEntered().getWorld());
        }
        if (frame.getEntered().hasFooting()) {
            take(frame.getEntered().getFooting());
        }
        if (frame.getCorrection().hasWorld()) {
            enter(frame.getCorrection().getWorld());
        }
        if (frame.hasFooting()) {
            take(frame.getFooting());
        }
    }

    private void enter(Wire.World other) {
        world = world.on(WelcomeCodec.read(other.getGround()));
        key = new WorldKey(other.getMap(), other.getInstance());
    }

    private void take(Wire.Footing told) {
        constraints = FootingCodec.read(told);
        world = world.on(world.terrain().with(constraints.patches()));
    }
}
