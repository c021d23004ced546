/** Starts and stops one node. {@code Node} wires the store, the cluster, the gateway and the admin port together. */
@NullMarked
package dev.plesio.server.node;

import org.jspecify.annotations.NullMarked;
