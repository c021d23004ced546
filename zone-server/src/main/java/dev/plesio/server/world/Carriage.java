package dev.plesio.server.world;

import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Shipment;
import dev.plesio.server.store.Result;
import java.util.List;

/** What {@link Courier}s say to each other. Any sharded entity takes these, and receiving one twice does no harm. */
public sealed interface Carriage extends ToZone, ToPlayer, ToGroup, ToChannel {
    /** Starts with the oldest that the recipient has not acknowledged. */
    record Parcels(Mailbox from, List<Parcel> parcels) implements Carriage {}

    record Receipt(Mailbox by, long number) implements Carriage {}

    /** The result of slow work, for the courier that started it to send on. It does not leave its node. */
    record Performed(Shipment reply) implements Carriage {}

    /** Tells an actor that its shard is moving, or that it may now stop. It does not leave its node. */
    record Vacate() implements Carriage {}

    /** What a holder has now, from a sender without a courier. It is not acknowledged. */
    record Restock(Parcel.Stock stock) implements Carriage {}

    /** Does nothing but start its recipient. */
    record Rouse() implements Carriage {}

    /** The store's answer to the request with this number. It does not leave its node. */
    record Stored(long number, Result result) implements Carriage {}
}
