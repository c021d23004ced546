package dev.plesio.server.core.session;

import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.player.Session;

/** The event loops of one node, as the cluster reaches them. Any thread may call this, and no call blocks. */
public interface GatewayLoops {
    void deliver(Session session, ToConnection message);

    /** Delivers to each loop whose bit is set. */
    void deliver(long loops, ToLoop message);

    /** A node has been lost. See {@link GatewayLoop#recheck}. */
    void recheck();
}
