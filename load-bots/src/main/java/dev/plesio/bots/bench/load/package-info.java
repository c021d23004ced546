/**
 * The load of a benchmark: walkers, the sockets that carry their turns, and what probes see of them. One generator on one
 * thread drives every server alike, and only the {@link dev.plesio.bots.bench.load.ProtocolDriver} differs.
 */
@NullMarked
package dev.plesio.bots.bench.load;

import org.jspecify.annotations.NullMarked;
