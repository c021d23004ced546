/**
 * How a node joins and leaves, and what happens when one dies. {@code Downing} decides which nodes are removed, and
 * fences them in the store first.
 */
@NullMarked
package dev.plesio.server.cluster.membership;

import org.jspecify.annotations.NullMarked;
