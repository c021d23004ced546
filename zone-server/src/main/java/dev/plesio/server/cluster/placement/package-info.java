/**
 * Which shard an actor belongs to, which node runs that shard, and how fast shards are rebalanced.
 */
@NullMarked
package dev.plesio.server.cluster.placement;

import org.jspecify.annotations.NullMarked;
