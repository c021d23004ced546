package dev.plesio.bots.measure;

import dev.plesio.bots.walk.TimedPath;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * A spatial hash of every honest bot's true position at one instant, for finding a bot's neighbours. The grid wraps
 * round, so its size does not depend on the world's. Each thread reuses its own.
 */
public final class GroundTruthGrid {
    private static final int SIDE = 64;
    private static final int NONE = -1;

    private final GroundTruths truths;
    private final double[] xs;
    private final double[] ys;
    private final double[] extraRadiiM;
    private final WorldKey[] worlds;
    private final int[] nextInCell;
    private final int[] firstInCell = new int[SIDE * SIDE];
    private double cellM = 1;

    public GroundTruthGrid(GroundTruths truths) {
        this.truths = truths;
        this.xs = new double[truths.size()];
        this.ys = new double[truths.size()];
        this.extraRadiiM = new double[truths.size()];
        this.worlds = new WorldKey[truths.size()];
        this.nextInCell = new int[truths.size()];
    }

    /** Records all positions, for neighbour queries within at most {@code rangeM}. */
    public void take(long timeNs, double rangeM) {
        cellM = Math.max(1, rangeM);
        for (int bot = 0; bot < xs.length; bot++) {
            extraRadiiM[bot] = truths.get(bot).extraViewRadiusM();
            cellM = Math.max(cellM, rangeM + extraRadiiM[bot]);
        }
        Arrays.fill(firstInCell, NONE);
        for (int bot = 0; bot < xs.length; bot++) {
            TimedPath walk = truths.get(bot).walk();
            if (walk == null) {
                xs[bot] = Double.NaN;
                continue;
            }
            Vec3 position = walk.at(timeNs);
            xs[bot] = position.x();
            ys[bot] = position.y();
            worlds[bot] = truths.get(bot).world();
            int cell = cellOf(bot, 0, 0);
            nextInCell[bot] = firstInCell[cell];
            firstInCell[cell] = bot;
        }
    }

    boolean has(int bot) {
        return !Double.isNaN(xs[bot]);
    }

    /**
     * False if either bot is not in the world, or they are in different ones. The distance is for a bot of the world's view
     * radius, and grows or shrinks with that of the other's kind.
     */
    boolean areWithin(int one, int other, double distanceM) {
        double reachM = distanceM + extraRadiiM[other];
        return reachM >= 0 && squaredDistance(one, other) <= reachM * reachM && worlds[one].equals(worlds[other]);
    }

    void forEachNeighbour(int bot, double rangeM, IntConsumer neighbour) {
        for (int row = -1; row <= 1; row++) {
            for (int column = -1; column <= 1; column++) {
                for (int other = firstInCell[cellOf(bot, column, row)]; other != NONE; other = nextInCell[other]) {
                    if (other != bot && areWithin(bot, other, rangeM)) {
                        neighbour.accept(other);
                    }
                }
            }
        }
    }

    private double squaredDistance(int one, int other) {
        double dx = xs[one] - xs[other];
        double dy = ys[one] - ys[other];
        return dx * dx + dy * dy;
    }

    private int cellOf(int bot, int columnStep, int rowStep) {
        int column = (int) Math.floor(xs[bot] / cellM) + columnStep;
        int row = (int) Math.floor(ys[bot] / cellM) + rowStep;
        return (row & (SIDE - 1)) * SIDE + (column & (SIDE - 1));
    }
}
