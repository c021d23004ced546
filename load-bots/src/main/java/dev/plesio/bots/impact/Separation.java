package dev.plesio.bots.impact;

/**
 * What a fault has taken from a cluster.
 *
 * @param down nodes that have served nobody for a while, and handed nothing over: killed, frozen, or removed by the others
 * @param side nodes that could not reach those of {@code otherSide}
 */
public record Separation(NodeSet down, NodeSet side, NodeSet otherSide) {
    public static final Separation NONE = down(NodeSet.NONE);

    public static Separation down(NodeSet nodes) {
        return new Separation(nodes, NodeSet.NONE, NodeSet.NONE);
    }

    /** Whether something that needs all these nodes to work together could not. */
    boolean splits(NodeSet needed) {
        return needed.overlaps(down) || (needed.overlaps(side) && needed.overlaps(otherSide));
    }
}
