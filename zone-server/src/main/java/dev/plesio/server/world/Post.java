package dev.plesio.server.world;

import dev.plesio.protocol.terrain.ZoneKey;

/** Delivers messages anywhere in the cluster, at most once. Whatever must arrive is acknowledged and retried. */
public interface Post {
    void toZone(ZoneKey zone, ToZone message);

    void toPlayer(long id, ToPlayer message);

    void toChannel(String name, ToChannel message);

    void toConnection(Session session, ToConnection message);

    /** Sends one copy to a node, for each event loop there whose bit is set in {@code loops}. */
    void toLoops(long node, long loops, ToLoop message);
}
