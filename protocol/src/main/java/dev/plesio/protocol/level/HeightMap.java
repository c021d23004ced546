package dev.plesio.protocol.level;

import dev.plesio.protocol.terrain.Vec3;

/**
 * A regular grid of 16-bit heights, whose first sample is over the origin. Each cell is two triangles, which are made
 * when they are visited, so a sample takes two bytes.
 */
public final class HeightMap implements Triangles {
    private static final int MAX_SAMPLE = 0xFFFF;

    private final char[] samples;
    private final int columns;
    private final int rows;
    private final double spacingM;
    private final double unitM;
    private final Bounds3 bounds;

    /**
     * Takes over the samples, which are given row by row.
     *
     * @param spacingM the distance between two samples
     * @param scaleM the height of the largest possible sample
     */
    public HeightMap(char[] samples, int columns, double spacingM, double scaleM) {
        if (columns < 2 || samples.length < 2 * columns || samples.length % columns != 0) {
            throw new IllegalArgumentException("a height map needs whole rows, and at least 2 x 2 samples");
        }
        this.samples = samples;
        this.columns = columns;
        this.rows = samples.length / columns;
        this.spacingM = spacingM;
        this.unitM = scaleM / MAX_SAMPLE;
        int least = MAX_SAMPLE;
        int most = 0;
        for (char sample : samples) {
            least = Math.min(least, sample);
            most = Math.max(most, sample);
        }
        this.bounds = Bounds3.around(
                new Vec3(0, 0, (float) (least * unitM)),
                new Vec3((columns - 1) * spacingM, (rows - 1) * spacingM, (float) (most * unitM)),
                0);
    }

    @Override
    public long count() {
        return 2L * (columns - 1) * (rows - 1);
    }

    @Override
    public Bounds3 bounds() {
        return bounds;
    }

    @Override
    public void visit(Bounds3 box, Visitor visitor) {
        int lastColumn = Math.min(columns - 2, cellAt(box.maxX()));
        int lastRow = Math.min(rows - 2, cellAt(box.maxY()));
        float[] strip = new float[12];
        for (int row = Math.max(0, cellAt(Math.nextDown(box.minY()))); row <= lastRow; row++) {
            for (int column = Math.max(0, cellAt(Math.nextDown(box.minX()))); column <= lastColumn; column++) {
                // The cell's corners as a triangle strip, whose diagonal runs from the lowest x and y to the highest.
                put(strip, 0, column + 1, row);
                put(strip, 3, column, row);
                put(strip, 6, column + 1, row + 1);
                put(strip, 9, column, row + 1);
                if (Math.max(Math.max(strip[2], strip[5]), Math.max(strip[8], strip[11])) >= box.minZ()
                        && Math.min(Math.min(strip[2], strip[5]), Math.min(strip[8], strip[11])) <= box.maxZ()) {
                    visitor.visit(strip, 0);
                    visitor.visit(strip, 3);
                }
            }
        }
    }

    @Override
    public long checksum() {
        long sum = Checksums.add(
                Checksums.add(columns, Double.doubleToLongBits(spacingM)), Double.doubleToLongBits(unitM));
        for (char sample : samples) {
            sum = Checksums.add(sum, sample);
        }
        return sum;
    }

    private int cellAt(double metres) {
        return (int) Math.floor(metres / spacingM);
    }

    private void put(float[] strip, int at, int column, int row) {
        strip[at] = (float) (column * spacingM);
        strip[at + 1] = (float) (row * spacingM);
        strip[at + 2] = (float) (samples[row * columns + column] * unitM);
    }
}
