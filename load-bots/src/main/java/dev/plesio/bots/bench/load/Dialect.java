package dev.plesio.bots.bench.load;

/** How players speak to one kind of server. It serves one load, on the generator's thread. */
public abstract sealed class Dialect implements AutoCloseable permits PlesioDialect, ColyseusDialect, SilentDialect {
    /** One player's connection. It tells its {@link Seat} what becomes of it. */
    interface Puppet {
        void turn(Leg leg);

        default void logOut() {}
    }

    /** Starts to log in a player that reads no more than it must. */
    abstract Puppet bot(Seat seat);

    /** Starts to log in one on the server's own client library, which tells the scorer all that it decodes. */
    abstract Puppet probe(Seat seat, int probe, Scorer scorer);

    /** Called about once a millisecond. */
    void pulse() {}

    @Override
    public void close() {}
}
