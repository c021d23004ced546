package dev.plesio.server.core.persistence.store;

import dev.plesio.game.Transaction;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.messages.EncodedMessage;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change of inventories, records and NPCs that happens completely or not at all. Its steps take effect in order, so a later one may
 * spend what an earlier one gave.
 *
 * @param key no two transactions with one key commit
 * @param attempt tells this transaction, sent again, from another with the same key
 * @param reason for the ledger
 * @param timeMs for the ledger
 */
public record StoreTransaction(String key, long attempt, String reason, long timeMs, List<Step> steps) {
    /** Bounds the texts of a transaction, or of a step with its owners. */
    private static final int TEXT_BYTES = 1_600;

    /** A step without a giver mints, and one without a taker burns. */
    public sealed interface Step {
        @Nullable
        Owner from();

        @Nullable
        Owner to();
    }

    /** Moves a count above zero. */
    public record OfStack(@Nullable Owner from, @Nullable Owner to, String name, long count) implements Step {}

    /** Moves or burns an item that exists. */
    public record OfItem(Owner from, @Nullable Owner to, long item) implements Step {}

    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    public record NewItem(Owner to, String type, byte[] data) implements Step {
        @Override
        public @Nullable Owner from() {
            return null;
        }
    }

    /** Moves or burns all that the giver has. */
    public record OfAll(Owner from, @Nullable Owner to) implements Step {}

    /**
     * Writes, deletes or checks a record. It moves no valuables.
     *
     * @param owner a character, or zero
     * @param number the score, the amount to add to it, or the expected revision
     * @param version the version of the game that has made the data
     */
    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    public record OfRow(
            Owner row,
            long owner,
            Transaction.RowChange change,
            long number,
            byte[] data,
            int version,
            int oldestCompatible)
            implements Step {
        public static final int MAX_BYTES = 4_096;

        @Override
        public @Nullable Owner from() {
            return null;
        }

        @Override
        public @Nullable Owner to() {
            return null;
        }
    }

    /** Changes an NPC's row. It moves no valuables. */
    public sealed interface OfNpc extends Step {
        Owner npc();

        @Override
        default @Nullable Owner from() {
            return null;
        }

        @Override
        default @Nullable Owner to() {
            return null;
        }
    }

    /** Creates an NPC from a {@code Saves.Zone.Npc}, which is null if it does not last. */
    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    public record NewNpc(Owner npc, byte @Nullable [] saved) implements OfNpc {}

    public record NpcRemoval(Owner npc) implements OfNpc {}

    /** Adds a {@code Saves.Amendment} with a timer. The store gives it its number. */
    public record NpcTimer(Owner npc, EncodedMessage statePatch) implements OfNpc {}

    /**
     * The first step of a transaction that spawns solid entities: these zones hold their spots.
     *
     * @param untilMs how long it may be sent to the store. Zero refuses it.
     */
    public record Reserved(List<ZoneKey> zones, long untilMs) implements Step {
        @Override
        public @Nullable Owner from() {
            return null;
        }

        @Override
        public @Nullable Owner to() {
            return null;
        }
    }

    /** The same transaction, with one more step before the others. */
    public StoreTransaction after(Step first) {
        return new StoreTransaction(
                key,
                attempt,
                reason,
                timeMs,
                Stream.concat(Stream.of(first), steps.stream()).toList());
    }

    /** Null unless it spawns solid entities. */
    public @Nullable Reserved reserved() {
        return !steps.isEmpty() && steps.get(0) instanceof Reserved reserved ? reserved : null;
    }

    /** The transaction to send at this time. Once its spots may go to others, it only asks whether it has committed. */
    public StoreTransaction asOf(long nowMs) {
        Reserved reserved = reserved();
        return reserved == null || nowMs <= reserved.untilMs
                ? this
                : new StoreTransaction(key, attempt, reason, timeMs, steps.subList(1, steps.size()))
                        .after(new Reserved(reserved.zones, 0));
    }

    /** Whether it refers to an NPC that it does not create. */
    public boolean needsNpcRows() {
        Set<Owner> named = new LinkedHashSet<>(owners());
        steps.stream().filter(OfNpc.class::isInstance).forEach(step -> named.add(((OfNpc) step).npc()));
        steps.stream().filter(NewNpc.class::isInstance).forEach(step -> named.remove(((NewNpc) step).npc()));
        return named.stream().anyMatch(Owner::isNpc);
    }

    public boolean removes(long npc) {
        return steps.stream().anyMatch(step -> step instanceof NpcRemoval removal && removal.npc.id() == npc);
    }

    /** The owners that it touches, in the order in which its steps first name them. */
    public Set<Owner> owners() {
        Set<Owner> owners = new LinkedHashSet<>();
        for (Step step : steps) {
            owners.add(step.from());
            owners.add(step.to());
        }
        owners.remove(null);
        return owners;
    }

    /** Bounds its size between nodes. */
    public int bytes() {
        int bytes = TEXT_BYTES * (1 + steps.size()) + newItemBytes() + recordBytes();
        for (int i = 0; i < steps.size(); i++) {
            bytes += steps.get(i) instanceof NewNpc made && made.saved != null ? made.saved.length : 0;
            bytes += steps.get(i) instanceof NpcTimer timer ? timer.statePatch.bytes() : 0;
        }
        return bytes;
    }

    /** The size of the data of the records that it writes. */
    public int recordBytes() {
        int bytes = 0;
        for (int i = 0; i < steps.size(); i++) {
            bytes += steps.get(i) instanceof OfRow write ? write.data.length : 0;
        }
        return bytes;
    }

    /** The size of the data of the items that it mints. */
    public int newItemBytes() {
        int bytes = 0;
        for (int i = 0; i < steps.size(); i++) {
            bytes += steps.get(i) instanceof NewItem item ? item.data.length : 0;
        }
        return bytes;
    }
}
