package dev.plesio.server.world;

import com.google.protobuf.StringValue;
import dev.plesio.game.Answer;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Shipment;
import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Result;
import java.util.ArrayList;
import java.util.List;

/** Who is told what, once the store has answered a transaction. */
public final class Receipts {
    private Receipts() {}

    /** The holders come first, so that the rule for the answer finds its own valuables as they are now. */
    public static List<Shipment> of(Parcel.Transact transact, Result result) {
        List<Shipment> shipments = new ArrayList<>();
        if (result instanceof Result.Committed committed) {
            for (Result.Held held : committed.purses()) {
                Mailbox holder = Mailbox.of(held.owner());
                long entity = holder instanceof Mailbox.OfPlayer player ? player.id() : 0;
                shipments.add(new Shipment(holder, new Parcel.Stock(entity, held.purse())));
            }
        }
        if (transact.asker() != null) {
            shipments.add(answer(transact.asker(), transact.deal(), result));
        }
        return shipments;
    }

    /** Why a deal has not committed. */
    public static String reason(Deal deal, Result result) {
        if (result instanceof Result.Refused refused) {
            if (refused.shortfall() == Result.Shortfall.DELETED) {
                return "the character has been deleted";
            }
            // A rule that runs again gets the answer to its first run, which may have had more steps.
            return refused.step() < deal.steps().size()
                    ? reason(deal.steps().get(refused.step()), refused.shortfall())
                    : "refused before";
        }
        return result instanceof Result.Repeated ? "already done" : "the store is unavailable";
    }

    private static Shipment answer(Parcel.Asker asker, Deal deal, Result result) {
        if (result instanceof Result.Committed) {
            return asker.answer(Answer.Outcome.DONE, null);
        }
        Answer.Outcome outcome = result instanceof Result.Refused
                ? Answer.Outcome.REFUSED
                : result instanceof Result.Repeated ? Answer.Outcome.REPEATED : Answer.Outcome.FAILED;
        return asker.answer(outcome, Packed.of(StringValue.of(reason(deal, result))));
    }

    private static String reason(Deal.Step step, Result.Shortfall shortfall) {
        boolean lacking = shortfall == Result.Shortfall.NOT_HELD;
        if (step instanceof Deal.OfStack stack) {
            return (lacking ? "not enough " : "no room for ") + stack.name();
        }
        return lacking ? "no such item" : "no room for the item";
    }
}
