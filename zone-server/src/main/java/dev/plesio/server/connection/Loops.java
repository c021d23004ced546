package dev.plesio.server.connection;

import dev.plesio.server.world.Session;
import dev.plesio.server.world.ToConnection;
import dev.plesio.server.world.ToLoop;

/** The event loops of one node, as the cluster reaches them. Any thread may call this, and no call blocks. */
public interface Loops {
    void deliver(Session session, ToConnection message);

    /** Delivers to each loop whose bit is set. */
    void deliver(long loops, ToLoop message);

    /** A node has been lost. See {@link Loop#recheck}. */
    void recheck();
}
