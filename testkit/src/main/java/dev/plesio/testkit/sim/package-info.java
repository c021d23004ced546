/** A whole cluster and its clients in one thread. The zones, players, connections, views and clients are the real ones;
 * only the clock, the actors and the networks are stood in for, and one seed decides all that those do. Internal. */
@NullMarked
package dev.plesio.testkit.sim;

import org.jspecify.annotations.NullMarked;
