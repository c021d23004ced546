package dev.plesio.protocol.level;

import dev.plesio.protocol.terrain.Level;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Terrain;
import java.util.BitSet;

/** A level's triangles, and the navigation mesh that was built from them. Immutable. */
public final class LevelShape implements Level.Shape {
    /** The world reaches this far beyond the triangles, to the sides and below, so that a body can fall off them. */
    public static final int MARGIN_M = 8;

    private final Triangles triangles;
    private final Navigation navigation;
    private final long checksum;
    final Physics physics;

    /** A little larger than the triangles, so that a flat level has a volume. */
    final Bounds3 bounds;

    final double maxSlope;

    public LevelShape(Triangles triangles, Navigation navigation, Physics physics, long checksum) {
        this.triangles = triangles;
        this.navigation = navigation;
        this.physics = physics;
        this.checksum = checksum;
        this.bounds =
                Bounds3.around(triangles.bounds().low(), triangles.bounds().high(), 1);
        this.maxSlope = Math.tan(Math.toRadians(physics.maxSlopeDegrees()));
    }

    /** The terrain of this level, whose sky ends this far above its highest triangle. */
    public Terrain toTerrain(double headroomM) {
        Bounds3 box = triangles.bounds();
        int minX = (int) Math.floor(box.minX()) - MARGIN_M;
        int minY = (int) Math.floor(box.minY()) - MARGIN_M;
        int width = (int) Math.ceil(box.maxX()) + MARGIN_M - minX;
        int height = (int) Math.ceil(box.maxY()) + MARGIN_M - minY;
        Level level = new Level(Math.floor(box.minZ()) - MARGIN_M, Math.ceil(box.maxZ() + headroomM), physics, this);
        return new Terrain(minX, minY, width, height, 100, new BitSet()).with(level);
    }

    public Triangles triangles() {
        return triangles;
    }

    public Navigation navigation() {
        return navigation;
    }

    @Override
    public LevelGeometry with(Terrain obstacles) {
        return new LevelGeometry(this, obstacles);
    }

    @Override
    public long checksum() {
        return checksum;
    }
}
