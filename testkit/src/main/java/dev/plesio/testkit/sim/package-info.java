/**
 * Simulates a whole cluster and its clients in one thread. Zones, players, connections, views and clients are the real
 * code. Only the clock, the actor runtime and the networks are fake, and one seed determines all that they do. Not
 * public API.
 */
@NullMarked
package dev.plesio.testkit.sim;

import org.jspecify.annotations.NullMarked;
