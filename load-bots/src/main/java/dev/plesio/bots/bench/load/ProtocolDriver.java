package dev.plesio.bots.bench.load;

import java.util.Optional;
import javax.net.ssl.SSLContext;

/** Connects a load's players to one kind of server. It serves one load, on the generator's thread. */
public abstract sealed class ProtocolDriver implements AutoCloseable
        permits PlesioDriver, ColyseusDriver, SilentDriver {
    /** One player's connection. It reports its events to its {@link PlayerSlot}. */
    interface LoadPlayer {
        void turn(Leg leg);

        default void logOut() {}
    }

    /** Starts to log in a player that reads no more than it must. */
    abstract LoadPlayer bot(PlayerSlot slot);

    /**
     * Starts to log in a probe, which uses the server's own client library and reports what it decodes to the scorer.
     */
    abstract LoadPlayer probe(PlayerSlot slot, int probe, ProbeScorer scorer);

    /** The context of the bots' sockets, if they use TLS. */
    Optional<SSLContext> tls() {
        return Optional.empty();
    }

    /** Called about once a millisecond. */
    void tick() {}

    @Override
    public void close() {}
}
