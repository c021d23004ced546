package dev.plesio.bots.bench;

import dev.plesio.bots.bench.load.Load;
import dev.plesio.bots.bench.load.LoadSpec;
import java.util.List;
import java.util.Optional;

/** A server under benchmark. It takes one load after another, and starts its processes when it needs them. */
interface BenchServer extends AutoCloseable {
    /** Prepares for a load, and returns its players, none of whom has logged in. */
    Load open(LoadSpec spec) throws BenchException;

    /** Its processes, while it is open. */
    List<Long> pids();

    /** The processes besides this one that run on the generator's cores. */
    default List<Long> probePids() {
        return List.of();
    }

    default Optional<HeapStats> heapStats() {
        return Optional.empty();
    }

    /** Ends the current load. */
    default void finish(Load load) {
        close();
    }

    /** Stops its processes. It may be opened again. */
    @Override
    void close();
}
