package dev.plesio.server.core.messages;

import dev.plesio.game.Answer;
import dev.plesio.game.Parting;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.reliable.Sequenced;
import dev.plesio.server.core.runtime.ActorAddress;
import org.jspecify.annotations.Nullable;

/** Something that a rule has sent, on one leg of its way. */
public record ActorMessage(long number, Content content) implements Sequenced {
    /** Bounds the numbers, and the names of a world or a group. */
    private static final int OVERHEAD_BYTES = 512;

    /** What a parcel can hold. */
    public sealed interface Content {}

    /** What is for a rule. It goes to the keeper of the entity; or to a group, and then names no entity. */
    public sealed interface ForRule extends Content {
        long entity();
    }

    /** A message, or with an asker a question. Its id is the same each time that a crash has it sent again. */
    public record RuleMessage(
            long entity,
            long id,
            EncodedMessage message,
            @Nullable ReplyTo replyTo) implements ForRule {}

    public record Reply(
            long entity,
            long question,
            Answer.Outcome outcome,
            @Nullable EncodedMessage message) implements ForRule {}

    /** For a player's client, or for all in a channel. */
    public record ForClient(ClientMessage clientMessage) implements Content {}

    /** How a group looks to a player who is a member, or no longer is. */
    public record GroupUpdate(ActorAddress.OfGroup group, boolean member, ClientMessage clientMessage)
            implements Content {}

    /** For the zone that holds the patch. The rule's name is for the log. */
    public record TerrainChange(Patch patch, Persistence persistence, String rule) implements Content {
        public TerrainChange(Patch patch, Persistence persistence) {
            this(patch, persistence, "");
        }
    }

    /** How a patch stands to the zone's save. */
    public enum Persistence {
        PASSING,
        LASTING,
        /** It yields to a saved one on the same tiles. */
        DEFAULT
    }

    /** For the keeper of whoever the rule ran for, to take to the store. What it saves is a {@code Saves.Amendment}. */
    public record Transact(
            StoreTransaction transaction,
            @Nullable EncodedMessage saving,
            @Nullable ReplyTo replyTo) implements Content {}

    /** What a character or a group holds now. */
    public record InventoryUpdate(long entity, Inventory inventory) implements ForRule {}

    /** A {@code Saves.Amendment} that a transaction has committed, and that the player's state must take. */
    public record StatePatch(long entity, long number, EncodedMessage statePatch) implements ForRule {}

    /** The player's connection has ended. Answered with a {@link Linger} that has the same time. */
    public record Disconnected(long entity, Parting parting, long timeMs) implements ForRule {}

    /** A length below zero stands for that of a lost connection. */
    public record Linger(long sinceMs, long lengthMs) implements Content {}

    /** The avatar has a connection again, and with a new login the message of the login rule. */
    public record Resumed(long entity, @Nullable EncodedMessage greeting) implements ForRule {}

    /** For a Player, whose login must end: a rule that was to let its client in has failed. */
    public record Rejected() implements Content {}

    /** The player is to leave the world, or only everyone's view while it awaits an answer. */
    public record Leave(long entity) implements ForRule {}

    /** For a group, from a member whose new client knows nothing of it. */
    public record RequestGroupUpdate(long player) implements Content {}

    /** For a character whose account has logged in as another since this login. */
    public record Supersede(long login) implements Content {}

    /** Where the reply to a question goes. */
    public record ReplyTo(ActorAddress address, long entity, long question) {
        public Envelope answer(Answer.Outcome outcome, @Nullable EncodedMessage reply) {
            return new Envelope(address, new Reply(entity, question, outcome, reply));
        }
    }

    @Override
    public int bytes() {
        if (content instanceof RuleMessage ruleMessage) {
            return OVERHEAD_BYTES + ruleMessage.message.bytes();
        }
        if (content instanceof Reply reply && reply.message != null) {
            return OVERHEAD_BYTES + reply.message.bytes();
        }
        if (content instanceof InventoryUpdate inventoryUpdate) {
            return OVERHEAD_BYTES + inventoryUpdate.inventory.bytes();
        }
        if (content instanceof StatePatch statePatch) {
            return OVERHEAD_BYTES + statePatch.statePatch.bytes();
        }
        if (content instanceof Resumed resumed && resumed.greeting != null) {
            return OVERHEAD_BYTES + resumed.greeting.bytes();
        }
        if (content instanceof Transact transact) {
            return OVERHEAD_BYTES
                    + transact.transaction.bytes()
                    + (transact.saving == null ? 0 : transact.saving.bytes());
        }
        if (content instanceof ForClient mail) {
            return OVERHEAD_BYTES + mail.clientMessage.bytes();
        }
        return OVERHEAD_BYTES + (content instanceof GroupUpdate news ? news.clientMessage.bytes() : 0);
    }
}
