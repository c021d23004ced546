package dev.plesio.bots.trace;

import static dev.plesio.bots.trace.TraceException.quote;

import dev.plesio.protocol.terrain.Vec3;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** The rows of one id, in the order of the file. They are sorted by time at the end. */
final class Samples {
    private final String id;
    private int size;
    private long[] lines = new long[4];
    private double[] timesS = new double[4];
    private double[] coordinates = new double[3 * 4];

    Samples(String id) {
        this.id = id;
    }

    void add(long line, double timeS, Vec3 position) {
        if (size == lines.length) {
            int capacity = size + size / 2;
            lines = Arrays.copyOf(lines, capacity);
            timesS = Arrays.copyOf(timesS, capacity);
            coordinates = Arrays.copyOf(coordinates, 3 * capacity);
        }
        lines[size] = line;
        timesS[size] = timeS;
        coordinates[3 * size] = position.x();
        coordinates[3 * size + 1] = position.y();
        coordinates[3 * size + 2] = position.z();
        size++;
    }

    /** Sorts the rows, counts their times from {@code startS}, and drops those that only repeat another. */
    Mover toMover(Path file, double startS) throws TraceException {
        int[] order = IntStream.range(0, size)
                .boxed()
                .sorted(Comparator.comparingDouble(row -> timesS[row]))
                .mapToInt(Integer::intValue)
                .toArray();
        int kept = 1;
        for (int i = 1; i < size; i++) {
            if (timesS[order[i]] - startS > timesS[order[kept - 1]] - startS) {
                order[kept++] = order[i];
            } else {
                requireSamePosition(file, order[kept - 1], order[i]);
            }
        }
        double[] sortedTimesS = new double[kept];
        double[] sortedCoordinates = new double[3 * kept];
        for (int i = 0; i < kept; i++) {
            sortedTimesS[i] = timesS[order[i]] - startS;
            System.arraycopy(coordinates, 3 * order[i], sortedCoordinates, 3 * i, 3);
        }
        return new Mover(id, sortedTimesS, sortedCoordinates);
    }

    private void requireSamePosition(Path file, int first, int second) throws TraceException {
        if (!Arrays.equals(coordinates, 3 * first, 3 * first + 3, coordinates, 3 * second, 3 * second + 3)) {
            throw new TraceException(
                    file,
                    lines[second],
                    "id " + quote(id) + " is in another place at t = " + timesS[second] + " on line " + lines[first]
                            + ". Remove one of the rows, or save the times with more decimals.");
        }
    }
}
