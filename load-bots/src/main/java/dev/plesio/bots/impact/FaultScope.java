package dev.plesio.bots.impact;

/**
 * The nodes and links that a fault has taken from a cluster.
 *
 * @param down nodes that stopped serving without handing over: killed, frozen, or removed by the others
 * @param side nodes that could not reach those of {@code otherSide}
 */
public record FaultScope(NodeSet down, NodeSet side, NodeSet otherSide) {
    public static final FaultScope NONE = down(NodeSet.NONE);

    public static FaultScope down(NodeSet nodes) {
        return new FaultScope(nodes, NodeSet.NONE, NodeSet.NONE);
    }

    /** Whether the fault kept these nodes from working together. */
    boolean splits(NodeSet needed) {
        return needed.overlaps(down) || (needed.overlaps(side) && needed.overlaps(otherSide));
    }
}
