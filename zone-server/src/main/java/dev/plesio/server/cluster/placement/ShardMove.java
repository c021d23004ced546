package dev.plesio.server.cluster.placement;

/** The migration of one shard. */
public record ShardMove<N>(String shard, N from, N to, Reason reason) {
    public enum Reason {
        /** Its node has too much of the load. */
        LOAD,
        /** Its node has too many shards. */
        COUNT,
        /** The other node has most of its neighbours. */
        NEIGHBOURS,
        /** Its node is about to stop. */
        DRAIN
    }
}
