package dev.plesio.server.game;

import dev.plesio.game.Group;
import dev.plesio.game.Holder;
import dev.plesio.game.Player;
import dev.plesio.game.Transaction;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Owner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a game's transactions into what the store is asked. */
public final class Deals {
    private static final int MAX_NEW_ITEMS_BYTES = 16_000;

    private Deals() {}

    /** The occasion is the key of a transaction that has none. The game's keys are marked, so that none can equal it. */
    public static Deal of(Transaction transaction, Gameplay game, String occasion, long nowMs) {
        List<Deal.Step> steps =
                transaction.steps().stream().map(step -> stepOf(step, game)).toList();
        if (steps.stream()
                        .mapToInt(step -> step instanceof Deal.NewItem item ? item.data().length : 0)
                        .sum()
                > MAX_NEW_ITEMS_BYTES) {
            throw new IllegalArgumentException(
                    "one transaction mints at most " + MAX_NEW_ITEMS_BYTES + " bytes of items");
        }
        return new Deal(
                transaction.key().map(key -> "game:" + key).orElse("rule:" + occasion),
                Cause.hash(occasion),
                transaction.reason(),
                nowMs,
                steps);
    }

    private static Deal.Step stepOf(Transaction.Step step, Gameplay game) {
        if (step instanceof Transaction.OfStack stack) {
            return new Deal.OfStack(
                    ownerOrNone(stack.from(), game), ownerOrNone(stack.to(), game), stack.stack(), stack.count());
        }
        if (step instanceof Transaction.OfItem item) {
            return new Deal.OfItem(ownerOf(item.from(), game), ownerOrNone(item.to(), game), item.item());
        }
        Transaction.NewItem minted = (Transaction.NewItem) step;
        Packed data = Packed.of(minted.data());
        return new Deal.NewItem(ownerOf(minted.to(), game), data.type(), data.encoded());
    }

    private static @Nullable Owner ownerOrNone(@Nullable Holder holder, Gameplay game) {
        return holder == null ? null : ownerOf(holder, game);
    }

    private static Owner ownerOf(Holder holder, Gameplay game) {
        if (holder instanceof Group group) {
            return ownerOf(group.key(), game);
        }
        if (holder instanceof Group.Key key) {
            return game.mailboxOf(key).owner();
        }
        long id = holder instanceof Player player ? player.id() : ((Holder.OfCharacter) holder).id();
        if (id <= 0 || NpcIds.isNpc(id)) {
            throw new IllegalArgumentException(
                    "only a character or a group holds valuables, and " + id + " is neither");
        }
        return Owner.character(id);
    }
}
