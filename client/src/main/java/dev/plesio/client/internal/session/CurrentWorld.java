package dev.plesio.client.internal.session;

import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.terrain.Solids;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.FootingCodec;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.protocol.wire.WorldInfo;
import org.jspecify.annotations.Nullable;

/** The world that the avatar is in, and the movement constraints (speed and doors) that the server last sent. */
public final class CurrentWorld {
    private WorldKey key = WorldKey.MAIN;
    private MovementConstraints constraints = MovementConstraints.USUAL;
    private WorldInfo main;
    private WorldInfo world;
    private Solids solids = Solids.NONE;
    private @Nullable WorldInfo withSolids;
    private boolean loadingSolids;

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

    /** The world with the constraints' doors, and the solids. Its rules keep the world's speed, since replicas move by them too. */
    public WorldInfo world() {
        if (withSolids == null) {
            withSolids = solids.isEmpty() ? world : world.on(world.terrain().with(solids));
        }
        return withSolids;
    }

    /** The world for replicas. Their motions say where a solid stops them. */
    public WorldInfo withoutSolids() {
        return world;
    }

    void setSolids(Solids inView) {
        solids = inView;
        withSolids = null;
    }

    /** Whether solids near the avatar may be missing, so that it must stand still. */
    public boolean isLoadingSolids() {
        return loadingSolids;
    }

    void setLoadingSolids(boolean loading) {
        loadingSolids = loading;
    }

    /** The world as a mover at this position finds it: a door or a solid that has closed on the mover counts as open. */
    public WorldInfo worldFrom(Vec3 position) {
        Terrain terrain = world().terrain();
        return terrain.isOpen(position) ? world() : world.on(terrain.from(position));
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
            set(main);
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
        set(world.on(WelcomeCodec.read(other.getGround())));
        key = new WorldKey(other.getMap(), other.getInstance());
    }

    private void setConstraints(Wire.Footing footing) {
        constraints = FootingCodec.read(footing);
        set(world.on(world.terrain().with(constraints.patches())));
    }

    private void set(WorldInfo changed) {
        world = changed;
        withSolids = null;
    }
}
