package dev.plesio.protocol.level;

/** A level's triangles, in the world's axes, with a spatial index. Both sides of each one block. Immutable. */
public interface Triangles {
    /** Receives triangles. */
    @FunctionalInterface
    interface Visitor {
        /** The triangle is x, y and z of three corners, from {@code corners[at]} on. The array must not be kept. */
        void visit(float[] corners, int at);
    }

    long count();

    Bounds3 bounds();

    /** Visits, once each, every triangle that touches a box, and perhaps some others near it. */
    void visit(Bounds3 box, Visitor visitor);

    /** A checksum of every corner. */
    long checksum();
}
