package dev.plesio.server.core.persistence;

import dev.plesio.game.Entity;
import dev.plesio.game.Group;
import dev.plesio.game.Holder;
import dev.plesio.game.Row;
import dev.plesio.game.Transaction;
import dev.plesio.server.core.entity.Cause;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.records.RecordMapper;
import dev.plesio.server.core.rules.definition.GameDefinition;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a game's transaction into the store's form of it. */
public final class TransactionMapper {
    private static final int MAX_NEW_ITEMS_BYTES = 16_000;
    private static final int MAX_RECORDS_BYTES = 16_000;

    /** Maps what only a running rule knows of: NPCs and timers. */
    public interface World {
        /** For a transaction that no rule of an entity, a zone or a group has made. */
        World NONE = new World() {
            @Override
            public List<StoreTransaction.Step> stepsOf(Transaction.WorldStep step) {
                throw new IllegalArgumentException(
                        "only the rule of an entity, a zone or a group can spawn, remove or set a timer in a transaction");
            }

            @Override
            public Owner holderOf(Entity npc) {
                throw new IllegalArgumentException("only a rule in an NPC's world can reach its inventory");
            }
        };

        List<StoreTransaction.Step> stepsOf(Transaction.WorldStep step);

        Owner holderOf(Entity npc);
    }

    private TransactionMapper() {}

    /**
     * The occasion identifies the rule's run, and is the key of a transaction that has none. The game's own keys get
     * another prefix, so none can equal it.
     */
    public static StoreTransaction of(
            Transaction transaction, GameDefinition game, World world, String occasion, long nowMs) {
        List<StoreTransaction.Step> steps = new ArrayList<>(transaction.steps().size());
        for (Transaction.Step step : transaction.steps()) {
            if (step instanceof Transaction.WorldStep ofWorld) {
                steps.addAll(world.stepsOf(ofWorld));
            } else {
                steps.add(stepOf(step, game, world));
            }
        }
        StoreTransaction mapped = new StoreTransaction(
                transaction.key().isPresent() ? "game:" + transaction.key().get() : "rule:" + occasion,
                Cause.hash(occasion),
                transaction.reason(),
                nowMs,
                List.copyOf(steps));
        if (mapped.newItemBytes() > MAX_NEW_ITEMS_BYTES) {
            throw new IllegalArgumentException(
                    "one transaction mints at most " + MAX_NEW_ITEMS_BYTES + " bytes of items");
        }
        if (mapped.recordBytes() > MAX_RECORDS_BYTES) {
            throw new IllegalArgumentException(
                    "one transaction writes at most " + MAX_RECORDS_BYTES + " bytes of records");
        }
        return mapped;
    }

    private static StoreTransaction.Step stepOf(Transaction.Step step, GameDefinition game, World world) {
        if (step instanceof Transaction.OfStack stack) {
            return new StoreTransaction.OfStack(
                    ownerOrNone(stack.from(), game, world),
                    ownerOrNone(stack.to(), game, world),
                    stack.stack(),
                    stack.count());
        }
        if (step instanceof Transaction.OfItem item) {
            return new StoreTransaction.OfItem(
                    ownerOf(item.from(), game, world), ownerOrNone(item.to(), game, world), item.item());
        }
        if (step instanceof Transaction.OfAll all) {
            return new StoreTransaction.OfAll(ownerOf(all.from(), game, world), ownerOf(all.to(), game, world));
        }
        if (step instanceof Transaction.OfRow row) {
            return RecordMapper.stepOf(row, game);
        }
        Transaction.NewItem minted = (Transaction.NewItem) step;
        EncodedMessage data = EncodedMessage.of(minted.data());
        return new StoreTransaction.NewItem(ownerOf(minted.to(), game, world), data.type(), data.encoded());
    }

    private static @Nullable Owner ownerOrNone(@Nullable Holder holder, GameDefinition game, World world) {
        return holder == null ? null : ownerOf(holder, game, world);
    }

    private static Owner ownerOf(Holder holder, GameDefinition game, World world) {
        if (holder instanceof Group group) {
            return ownerOf(group.key(), game, world);
        }
        if (holder instanceof Row.Key<?> row) {
            return RecordMapper.ownerOf(row, game);
        }
        if (holder instanceof Group.Key key) {
            return game.kinds().addressOf(key).owner();
        }
        if (holder instanceof Entity npc && !npc.isPlayer()) {
            return world.holderOf(npc);
        }
        long id = holder instanceof Entity player ? player.id() : ((Holder.OfCharacter) holder).id();
        if (id <= 0 || NpcIds.isNpc(id)) {
            throw new IllegalArgumentException(
                    id + " is not the id of a character. For an NPC, pass the entity itself");
        }
        return Owner.character(id);
    }
}
