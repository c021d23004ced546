package dev.plesio.server.core.messages;

import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.runtime.ActorAddress;
import java.util.List;

/** What {@link ReliableEndpoint}s say to each other. Any sharded entity takes these, and receiving one twice does no harm. */
public sealed interface ToAnyActor extends ToZone, ToPlayer, ToGroup, ToChannel {
    /** Starts with the oldest that the recipient has not acknowledged. */
    record Messages(ActorAddress from, List<ActorMessage> actorMessages) implements ToAnyActor {}

    record Ack(ActorAddress by, long number) implements ToAnyActor {}

    /** The result of slow work, for the courier that started it to send on. It does not leave its node. */
    record CallResult(Envelope reply) implements ToAnyActor {}

    /** Tells an actor that its shard is moving, or that it may now stop. It does not leave its node. */
    record PrepareMigration() implements ToAnyActor {}

    /** What a holder has now, from a sender without a courier. It is not acknowledged. */
    record ReloadInventory(ActorMessage.InventoryUpdate inventoryUpdate) implements ToAnyActor {}

    /** Does nothing but start its recipient. */
    record Start() implements ToAnyActor {}

    /** The store's answer to the request with this number. It does not leave its node. */
    record StoreReply(long number, Result result) implements ToAnyActor {}
}
