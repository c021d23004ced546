package dev.plesio.bots.bench.load;

/** How players speak to one kind of server. It serves one load, on the generator's thread. */
public abstract sealed class ProtocolDriver implements AutoCloseable
        permits PlesioDriver, ColyseusDriver, SilentDriver {
    /** One player's connection. It tells its {@link PlayerSlot} what becomes of it. */
    interface LoadPlayer {
        void turn(Leg leg);

        default void logOut() {}
    }

    /** Starts to log in a player that reads no more than it must. */
    abstract LoadPlayer bot(PlayerSlot slot);

    /** Starts to log in one on the server's own client library, which tells the scorer all that it decodes. */
    abstract LoadPlayer probe(PlayerSlot slot, int probe, Scorer scorer);

    /** Called about once a millisecond. */
    void pulse() {}

    @Override
    public void close() {}
}
