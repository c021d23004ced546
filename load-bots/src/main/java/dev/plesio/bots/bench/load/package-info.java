/**
 * The load generator of the benchmarks: walkers, their sockets, and the probes that measure. One generator on one
 * thread drives every server in the same way, and only the {@link dev.plesio.bots.bench.load.ProtocolDriver} differs.
 */
@NullMarked
package dev.plesio.bots.bench.load;

import org.jspecify.annotations.NullMarked;
