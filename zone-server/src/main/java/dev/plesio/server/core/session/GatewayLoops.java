package dev.plesio.server.core.session;

import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.runtime.Session;

/** Delivers the cluster's messages to a node's gateway loops. Thread-safe, and never blocks. */
public interface GatewayLoops {
    void deliver(Session session, ToConnection message);

    /** Delivers to each loop whose bit is set. */
    void deliver(long loops, ToLoop message);

    /** Called when a node has been lost. See {@link GatewayLoop#recheck}. */
    void recheck();

    ClientBalancer.Gateway describe();

    /** See {@link GatewayLoop#balance}. */
    void balance(ClientBalancer balancer);
}
