package dev.plesio.server.core.persistence;

import com.google.protobuf.StringValue;
import dev.plesio.game.Answer;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.runtime.ActorAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The messages that follow from the store's answer to a transaction: new inventories for their holders, and the answer
 * for the rule.
 */
public final class TransactionResults {
    /** The reasons that do not depend on the step. */
    private static final Map<Result.Shortfall, String> FIXED_REASONS = Map.ofEntries(
            Map.entry(Result.Shortfall.DELETED, "the character has been deleted"),
            Map.entry(Result.Shortfall.GONE, "the entity is gone"),
            Map.entry(Result.Shortfall.SPOT_TAKEN, "the spot is taken"),
            Map.entry(Result.Shortfall.RECORD_EXISTS, "already taken"),
            Map.entry(Result.Shortfall.NO_RECORD, "no such record"),
            Map.entry(Result.Shortfall.RECORD_CHANGED, "the record has changed"),
            Map.entry(Result.Shortfall.RECORD_NOT_EMPTY, "the record holds valuables"),
            Map.entry(Result.Shortfall.NOT_OWNER, "the record is another's"),
            Map.entry(Result.Shortfall.NO_CHARACTER, "no such character"),
            Map.entry(Result.Shortfall.SCORE_OVERFLOW, "the score would overflow"));

    private TransactionResults() {}

    /** The inventories come first, so that the rule that gets the answer sees its own inventory as it is now. */
    public static List<Envelope> of(ActorMessage.Transact transact, Result result) {
        List<Envelope> envelopes = new ArrayList<>();
        if (result instanceof Result.Committed committed) {
            for (Result.Held held : committed.inventories()) {
                Owner owner = held.owner();
                long entity = owner.isGroup() ? 0 : owner.id();
                ActorAddress holder = owner.isNpc() ? trackerOf(entity, transact) : ActorAddress.of(owner);
                envelopes.add(new Envelope(holder, new ActorMessage.InventoryUpdate(entity, held.inventory())));
            }
            for (ActorMessage.TouchedNpc npc : transact.npcs()) {
                if (npc.changesRow()) {
                    ActorAddress tracker = new ActorAddress.OfZone(npc.tracker());
                    envelopes.add(new Envelope(tracker, new ActorMessage.NpcCommitted(npc.id(), npc.spawned())));
                }
            }
        } else {
            envelopes.addAll(unclaims(transact));
        }
        if (transact.replyTo() != null) {
            envelopes.add(answer(transact.replyTo(), transact.transaction(), result));
        }
        return envelopes;
    }

    /** Frees the spots of a transaction that will not commit. */
    static List<Envelope> unclaims(ActorMessage.Transact transact) {
        StoreTransaction.Reserved reserved = transact.transaction().reserved();
        return reserved == null
                ? List.of()
                : transact.npcs().stream()
                        .filter(npc -> npc.spawned() != null)
                        .flatMap(npc -> reserved.zones().stream()
                                .map(zone -> new Envelope(
                                        new ActorAddress.OfZone(zone), new ActorMessage.Unclaim(npc.id()))))
                        .toList();
    }

    /** Why a transaction has not committed. */
    public static String reason(StoreTransaction transaction, Result result) {
        if (!(result instanceof Result.Refused refused)) {
            return result instanceof Result.Repeated ? "already done" : "the store is unavailable";
        } else if (FIXED_REASONS.containsKey(refused.shortfall())) {
            return FIXED_REASONS.get(refused.shortfall());
        } else if (refused.step() >= transaction.steps().size()) {
            // A rule that runs again gets the answer to its first run, which may have had more steps.
            return "refused before";
        }
        boolean lacking = refused.shortfall() == Result.Shortfall.NOT_HELD;
        if (transaction.steps().get(refused.step()) instanceof StoreTransaction.OfStack stack) {
            return (lacking ? "not enough " : "no room for ") + stack.name();
        }
        if (transaction.steps().get(refused.step()) instanceof StoreTransaction.OfAll) {
            return "no room for it all";
        }
        if (transaction.steps().get(refused.step()) instanceof StoreTransaction.NpcTimer) {
            return StatePatches.NO_ROOM_FOR_TIMER;
        }
        return lacking ? "no such item" : "no room for the item";
    }

    private static ActorAddress trackerOf(long id, ActorMessage.Transact transact) {
        return transact.npcs().stream()
                .filter(npc -> npc.id() == id)
                .map(npc -> new ActorAddress.OfZone(npc.tracker()))
                .findFirst()
                .orElseThrow();
    }

    private static Envelope answer(ActorMessage.ReplyTo replyTo, StoreTransaction transaction, Result result) {
        if (result instanceof Result.Committed) {
            return replyTo.answer(Answer.Outcome.DONE, null);
        }
        Answer.Outcome outcome = result instanceof Result.Refused
                ? Answer.Outcome.REFUSED
                : result instanceof Result.Repeated ? Answer.Outcome.REPEATED : Answer.Outcome.FAILED;
        return replyTo.answer(outcome, EncodedMessage.of(StringValue.of(reason(transaction, result))));
    }
}
