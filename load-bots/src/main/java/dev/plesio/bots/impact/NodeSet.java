package dev.plesio.bots.impact;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A set of a cluster's nodes, by their numbers from 1 to 31. */
public record NodeSet(int bits) {
    public static final NodeSet NONE = new NodeSet(0);

    /** Stands for a node that is not known, and so may be any. */
    public static final NodeSet ANY = new NodeSet(-1);

    public static NodeSet of(int... numbers) {
        return new NodeSet(IntStream.of(numbers).map(number -> 1 << number).reduce(0, (a, b) -> a | b));
    }

    public NodeSet plus(NodeSet other) {
        return new NodeSet(bits | other.bits);
    }

    public NodeSet minus(NodeSet other) {
        return new NodeSet(bits & ~other.bits);
    }

    public boolean isEmpty() {
        return bits == 0;
    }

    boolean overlaps(NodeSet other) {
        return (bits & other.bits) != 0;
    }

    @Override
    public String toString() {
        return equals(ANY)
                ? "any"
                : IntStream.range(1, Integer.SIZE)
                        .filter(number -> overlaps(of(number)))
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining("+"));
    }
}
