package dev.plesio.server.core.messages;

import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.runtime.ActorAddress;
import java.util.List;

/**
 * The messages that every actor accepts, mostly through its {@link ReliableEndpoint}. Receiving any of them twice does
 * no harm. A group accepts no others.
 */
public sealed interface ToAnyActor extends ToZone, ToPlayer, ToChannel {
    /** A batch of a reliable stream, starting at the oldest message that is unacknowledged. */
    record Messages(ActorAddress from, List<ActorMessage> actorMessages) implements ToAnyActor {}

    /** Acknowledges {@link Messages} up to this number. */
    record Ack(ActorAddress by, long number) implements ToAnyActor {}

    /** The result of a rule's slow call, which the actor that started the call forwards. It never leaves its node. */
    record CallResult(Envelope reply) implements ToAnyActor {}

    /** Tells an actor that its shard is migrating, or that it may now stop. It never leaves its node. */
    record PrepareMigration() implements ToAnyActor {}

    /** An owner's current inventory, from a sender that is not an actor. It is not acknowledged. */
    record ReloadInventory(ActorMessage.InventoryUpdate inventoryUpdate) implements ToAnyActor {}

    /** For the group that owns a world-wide state: begins or renews a node's subscription. */
    record SubscribeWorldState(long node, boolean needsSnapshot) implements ToAnyActor {}

    /** Does nothing but start its recipient. */
    record Start() implements ToAnyActor {}

    /** The store's answer to the request with this number. It never leaves its node. */
    record StoreReply(long number, Result result) implements ToAnyActor {}
}
