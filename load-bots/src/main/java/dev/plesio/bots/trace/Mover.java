package dev.plesio.bots.trace;

import dev.plesio.protocol.terrain.Vec3;

/** The samples of one id: at least one, at strictly rising times. Immutable. */
public final class Mover {
    private final String id;
    private final double[] timesS;
    private final double[] coordinates;

    /** Takes over the arrays. {@code coordinates} holds x, y and z for each time. */
    Mover(String id, double[] timesS, double[] coordinates) {
        this.id = id;
        this.timesS = timesS;
        this.coordinates = coordinates;
    }

    public String id() {
        return id;
    }

    public int size() {
        return timesS.length;
    }

    /** Seconds from the start of the trace, which may be before this mover's first sample. */
    public double timeS(int i) {
        return timesS[i];
    }

    public Vec3 position(int i) {
        return new Vec3(coordinates[3 * i], coordinates[3 * i + 1], coordinates[3 * i + 2]);
    }
}
