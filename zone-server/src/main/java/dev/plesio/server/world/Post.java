package dev.plesio.server.world;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.store.Request;
import java.util.Optional;
import java.util.function.Supplier;

/** Delivers messages anywhere in the cluster, at most once. Whatever must arrive is acknowledged and retried. */
public interface Post {
    void toZone(ZoneKey zone, ToZone message);

    void toPlayer(long id, ToPlayer message);

    void toChannel(String name, ToChannel message);

    void toGroup(Mailbox.OfGroup group, ToGroup message);

    void toConnection(Session session, ToConnection message);

    /** Sends one copy to a node, for each event loop there whose bit is set in {@code loops}. */
    void toLoops(long node, long loops, ToLoop message);

    /** Has another thread do something slow, and post its result. False if too much is waiting already. */
    boolean work(Mailbox resultTo, Supplier<Optional<Carriage>> task);

    /** Asks the store. The {@link Carriage.Stored} surely comes, unless the asker has stopped by then. */
    void toStore(Mailbox resultTo, long number, Request request);

    default void to(Mailbox mailbox, Carriage message) {
        if (mailbox instanceof Mailbox.OfZone of) {
            toZone(of.zone(), message);
        } else if (mailbox instanceof Mailbox.OfPlayer of) {
            toPlayer(of.id(), message);
        } else if (mailbox instanceof Mailbox.OfGroup group) {
            toGroup(group, message);
        } else if (mailbox instanceof Mailbox.OfChannel of) {
            toChannel(of.name(), message);
        }
    }
}
