/**
 * Stand-ins for Pekko and the network between nodes. They run the real state machines and the real store.
 */
@NullMarked
package dev.plesio.testkit.sim.cluster;

import org.jspecify.annotations.NullMarked;
