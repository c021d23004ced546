package dev.plesio.client.internal.session;

import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.FootingCodec;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.protocol.wire.WorldInfo;

/** The world that the avatar is in, and the movement constraints (speed and doors) that the server last sent. */
public final class CurrentWorld {
    private WorldKey key = WorldKey.MAIN;
    private MovementConstraints constraints = MovementConstraints.USUAL;
    private WorldInfo main;
    private WorldInfo world;

    public CurrentWorld(WorldInfo main) {
        this.main = main;
        this.world = main;
    }

    /**
     * Takes the main world from a resume's welcome. The current world does not change until the avatar enters again.
     */
    public void welcome(WorldInfo newMain) {
        main = newMain;
    }

    public WorldKey key() {
        return key;
    }

    public MovementConstraints constraints() {
        return constraints;
    }

    /** The world with the constraints' doors. Its rules keep the world's speed, since replicas move by them too. */
    public WorldInfo world() {
        return world;
    }

    /** The world as a mover at this position finds it: a door that has closed on the mover counts as open. */
    public WorldInfo worldFrom(Vec3 position) {
        return world.terrain().isOpen(position)
                ? world
                : world.on(world.terrain().from(position));
    }

    /**
     * Applies a packet's changes of world and of constraints.
     *
     * @throws IllegalArgumentException if the packet describes an invalid terrain
     */
    public void read(ServerFrame frame) {
        if (frame.hasEntered()) {
            key = WorldKey.MAIN;
            constraints = MovementConstraints.USUAL;
            world = main;
        }
        if (frame.getEntered().hasWorld()) {
            enter(frame.getEntered().getWorld());
        }
        if (frame.getEntered().hasFooting()) {
            setConstraints(frame.getEntered().getFooting());
        }
        if (frame.getCorrection().hasWorld()) {
            enter(frame.getCorrection().getWorld());
        }
        if (frame.hasFooting()) {
            setConstraints(frame.getFooting());
        }
    }

    private void enter(Wire.World other) {
        world = world.on(WelcomeCodec.read(other.getGround()));
        key = new WorldKey(other.getMap(), other.getInstance());
    }

    private void setConstraints(Wire.Footing footing) {
        constraints = FootingCodec.read(footing);
        world = world.on(world.terrain().with(constraints.patches()));
    }
}
