package dev.plesio.bots.bench;

import dev.plesio.bots.bench.load.LoadGenerator;
import dev.plesio.bots.bench.load.ProtocolDriver;
import java.util.List;
import java.util.Optional;

/** What is measured. It takes one load after another, and starts its processes when it needs them. */
interface Server extends AutoCloseable {
    /** Gets ready for a load in a square of this side, and returns how to speak to it. */
    ProtocolDriver open(double sideM) throws BenchException;

    /** Its processes, while it is open. */
    List<Long> pids();

    /** Those that run on the generator's cores, besides this one. */
    default List<Long> probePids() {
        return List.of();
    }

    default Optional<HeapStats> heapStats() {
        return Optional.empty();
    }

    /** Ends the present load. */
    default void finish(LoadGenerator load) {
        close();
    }

    /** Stops its processes. It may be opened again. */
    @Override
    void close();
}
