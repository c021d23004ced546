/**
 * World time, which each node synchronises with the cluster's oldest node.
 */
@NullMarked
package dev.plesio.server.cluster.clock;

import org.jspecify.annotations.NullMarked;
