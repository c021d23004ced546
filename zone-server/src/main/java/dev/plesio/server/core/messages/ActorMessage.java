package dev.plesio.server.core.messages;

import dev.plesio.game.Answer;
import dev.plesio.game.Parting;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.riding.RideMessage;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.RecordQuery;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.reliable.Sequenced;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Batches;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message in the reliable stream from one actor to another, or from a tracker to its entity. Most are sent by rules.
 * Each hop gives it a new sequence number.
 */
public record ActorMessage(long number, Content content) implements Sequenced {
    /** An upper bound on the encoded size of the numeric fields, and of the name of a world or a group. */
    private static final int OVERHEAD_BYTES = 512;

    private static final int ID_BYTES = 12;

    /** The kinds of actor message. */
    public sealed interface Content {}

    /** Content that a limit may drop after its rule has returned. It carries the rule's name for the log. */
    public sealed interface FromRule extends Content {
        String rule();
    }

    /**
     * Content for an entity's rules, which is sent to its tracker. In content for a group's rules, the entity is
     * unused.
     */
    public sealed interface ForRule extends Content {
        long entity();
    }

    /**
     * A game's message, or with {@code replyTo} a question. Its id stays the same if a crash makes the rule run again.
     */
    public record RuleMessage(
            long entity,
            long id,
            EncodedMessage message,
            @Nullable ReplyTo replyTo,
            String rule) implements ForRule, FromRule {}

    /** A game's message for a zone's own rule. Its id is as in a {@link RuleMessage}. */
    public record ZoneMessage(long id, EncodedMessage message, String rule) implements FromRule {}

    /** The answer to a question. */
    public record Reply(
            long entity,
            long question,
            Answer.Outcome outcome,
            @Nullable EncodedMessage message) implements ForRule {}

    /** A message for a player's client, or for all clients in a channel. */
    public record ForClient(ClientMessage clientMessage, String rule) implements FromRule {}

    /** A group's state, for the client of a player who is a member or has just stopped being one. */
    public record GroupUpdate(ActorAddress.OfGroup group, boolean member, ClientMessage clientMessage, String rule)
            implements FromRule {}

    /** A terrain patch, for the zone that owns it. */
    public record TerrainChange(Patch patch, Persistence persistence, String rule) implements FromRule {}

    /** Whether a terrain patch is part of the zone's save. */
    public enum Persistence {
        /** It is not saved. */
        TRANSIENT,
        /** It is saved. */
        PERSISTENT,
        /** A saved patch on the same tiles takes precedence over it. */
        DEFAULT
    }

    /**
     * A transaction, for the actor that saves the entity or group whose rule made it. That actor sends it to the store.
     *
     * @param statePatch the state patch ({@code Saves.Amendment}) to commit with it
     * @param npcs those that it names
     */
    public record Transact(
            StoreTransaction transaction,
            @Nullable EncodedMessage statePatch,
            List<TouchedNpc> npcs,
            @Nullable ReplyTo replyTo,
            String rule)
            implements FromRule {}

    /** A read of records, for the actor that sends the rule's transactions, so that it follows them. */
    public record ReadRecords(RecordQuery query, ReplyTo replyTo, String rule) implements FromRule {}

    /**
     * An NPC that a transaction names.
     *
     * @param changesRow false if the transaction changes only its inventory
     * @param spawned the NPC, if the transaction creates it
     */
    public record TouchedNpc(
            long id,
            ZoneKey tracker,
            boolean changesRow,
            @Nullable EntityState spawned) {
        public int bytes() {
            return spawned == null ? 0 : spawned.npcBytes();
        }
    }

    /** Content between zones, or from a transaction's sender to a zone, about the rows of NPCs. */
    public sealed interface ForSaves extends Content {
        /** Cuts ids into lists of 1,000, whose rows the store then reads at once. */
        static List<List<Long>> batchesOf(Collection<Long> ids) {
            return Batches.of(ids, id -> 100);
        }
    }

    /** Asks a tracker to bring these NPCs in line with their rows, and then to answer with {@link NpcsWoken}. */
    public record WakeNpcs(List<Long> ids, @Nullable ZoneKey replyTo) implements ForSaves {}

    public record NpcsWoken(ZoneKey tracker) implements ForSaves {}

    /** Tells a zone that these NPCs, which stand in it, have left the world and are in the store. */
    public record NpcsAsleep(List<Long> ids) implements ForSaves {}

    /** Tells an NPC's tracker, and the zone that a new one is to stand in, that a transaction which names it has started. */
    public record WatchNpc(long id) implements ForSaves {}

    /** Tells an NPC's tracker that a transaction has changed its row. */
    public record NpcCommitted(long id, @Nullable EntityState spawned) implements ForSaves {}

    /** The current inventory of a character, a group or an NPC. */
    public record InventoryUpdate(long entity, Inventory inventory) implements ForRule {}

    /** A state patch ({@code Saves.Amendment}) that a transaction has committed, to apply to the player's state. */
    public record StatePatch(long entity, long number, EncodedMessage statePatch) implements ForRule {}

    /** The player's connection has ended. The zone answers with a {@link Linger} that has the same time. */
    public record Disconnected(long entity, Parting parting, long timeMs) implements ForRule {}

    /** How long an avatar stays without a connection. A negative length means the default for a lost connection. */
    public record Linger(long sinceMs, long lengthMs) implements Content {}

    /** The avatar has a connection again. After a new login, {@code loginMessage} is the login rule's message. */
    public record Resumed(long entity, @Nullable EncodedMessage loginMessage) implements ForRule {}

    /** Tells a player actor to end the login, since one of the rules that admit its client has failed. */
    public record Rejected() implements Content {}

    /** Asks the avatar to leave the world. If one of its rules awaits an answer, it is hidden until that arrives. */
    public record Leave(long entity) implements ForRule {}

    /** Asks a group for a {@link GroupUpdate}, since a member's new client knows nothing of it. */
    public record RequestGroupUpdate(long player) implements Content {}

    /** Ends a character's logins up to this one, since its account has logged in as another character. */
    public record Supersede(long login) implements Content {}

    /** From an entity's carrier, or from one of its riders. */
    public record ForRide(long entity, RideMessage message) implements ForRule {}

    /** What zones tell each other so that no two solid entities overlap. */
    public sealed interface ForSpots extends Content {}

    /**
     * Asks each of some zones in turn to reserve the spots of new solid entities.
     *
     * @param origin who is sent the transaction, or without one {@link Claimed}
     */
    public record Claim(
            List<Solid> spots,
            List<ZoneKey> zones,
            long sinceMs,
            ActorAddress origin,
            @Nullable Transact transact) implements ForSpots {
        /** Bounds the size of a spot and of its zones, which are at most four by four. */
        private static final int SPOT_BYTES = 600;
    }

    public record Claimed(long id, boolean granted) implements ForSpots {}

    /** Ends a reservation, since its entity has appeared or never will. */
    public record Unclaim(long id) implements ForSpots {}

    /** Where the reply to a question goes.
     *
     * @param committedReply the reply of a rule that has left the answer to its transaction
     */
    public record ReplyTo(
            ActorAddress address,
            long entity,
            long question,
            @Nullable EncodedMessage committedReply) {
        public ReplyTo(ActorAddress address, long entity, long question) {
            this(address, entity, question, null);
        }

        public ReplyTo onCommit(@Nullable EncodedMessage reply) {
            return new ReplyTo(address, entity, question, reply);
        }

        public Envelope answer(Answer.Outcome outcome, @Nullable EncodedMessage reply) {
            boolean committed = outcome == Answer.Outcome.DONE && reply == null;
            return new Envelope(address, new Reply(entity, question, outcome, committed ? committedReply : reply));
        }
    }

    @Override
    public int bytes() {
        return OVERHEAD_BYTES
                + payloadBytes()
                + (content instanceof FromRule fromRule ? 3 * fromRule.rule().length() : 0);
    }

    private int payloadBytes() {
        if (content instanceof Claim claim) {
            return Claim.SPOT_BYTES * claim.spots.size()
                    + (claim.transact == null ? 0 : new ActorMessage(0, claim.transact).bytes());
        }
        if (content instanceof ForRide) {
            return RideMessage.BYTES;
        }
        if (content instanceof RuleMessage ruleMessage) {
            return ruleMessage.message.bytes();
        }
        if (content instanceof Reply reply && reply.message != null) {
            return reply.message.bytes();
        }
        if (content instanceof InventoryUpdate inventoryUpdate) {
            return inventoryUpdate.inventory.bytes();
        }
        if (content instanceof StatePatch statePatch) {
            return statePatch.statePatch.bytes();
        }
        if (content instanceof Resumed resumed && resumed.loginMessage != null) {
            return resumed.loginMessage.bytes();
        }
        if (content instanceof Transact transact) {
            EncodedMessage reply = transact.replyTo == null ? null : transact.replyTo.committedReply;
            return transact.npcs.stream().mapToInt(TouchedNpc::bytes).sum()
                    + transact.transaction.bytes()
                    + (reply == null ? 0 : reply.bytes())
                    + (transact.statePatch == null ? 0 : transact.statePatch.bytes());
        }
        if (content instanceof NpcCommitted committed && committed.spawned != null) {
            return committed.spawned.npcBytes();
        }
        if (content instanceof WakeNpcs wake) {
            return ID_BYTES * wake.ids.size();
        }
        if (content instanceof NpcsAsleep asleep) {
            return ID_BYTES * asleep.ids.size();
        }
        if (content instanceof ZoneMessage zoneMessage) {
            return zoneMessage.message.bytes();
        }
        if (content instanceof ReadRecords) {
            return RecordQuery.MAX_BYTES;
        }
        if (content instanceof ForClient forClient) {
            return forClient.clientMessage.bytes();
        }
        return content instanceof GroupUpdate update ? update.clientMessage.bytes() : 0;
    }
}
