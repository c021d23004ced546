package dev.plesio.bots.trace;

import java.util.List;

/** Recorded movement. Movers are in order of first appearance, and the earliest sample of all is at time 0. */
public record Trace(List<Mover> movers) {
    public Trace {
        movers = List.copyOf(movers);
    }

    /** The time of the last sample. */
    public double durationS() {
        return movers.stream()
                .mapToDouble(mover -> mover.timeS(mover.size() - 1))
                .max()
                .orElse(0);
    }
}
