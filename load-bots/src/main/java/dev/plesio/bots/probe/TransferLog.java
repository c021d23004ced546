package dev.plesio.bots.probe;

import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.message.ProbeCoins;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The transfers from one bot to another, in the giver's own coins, and what both held before and after. Thread-safe.
 *
 * <p>Each transfer is one large unit plus a small random amount. The units show by how many transfers an inventory is
 * wrong. The random amounts make transfers distinct, so that a lost one is not hidden by a duplicated or unknown one.
 */
final class TransferLog {
    static final long UNIT = 100_000_000_000L;

    private static final long MAX_MARK = 1_000_000_000;

    /** Every subset of the unknown transfers is tried, and each adds a chance that a wrong inventory looks right. */
    private static final int MAX_UNKNOWN = 12;

    private record Party(long id, Holdings before) {}

    private final List<Long> unknown = new ArrayList<>();
    private @Nullable Party giver;
    private @Nullable Party taker;
    private @Nullable Holdings giverAfter;
    private @Nullable Holdings takerAfter;
    private long transfers;
    private long acknowledgedCoins;

    /** The coins of a new transfer. */
    static long draw(RandomGenerator random) {
        return UNIT + random.nextLong(MAX_MARK);
    }

    synchronized void openGiver(long id, Holdings holdings) {
        giver = new Party(id, holdings);
    }

    synchronized void openTaker(long id, Holdings holdings) {
        taker = new Party(id, holdings);
    }

    synchronized void acknowledged(long coins) {
        transfers++;
        acknowledgedCoins += coins;
    }

    /** Records a transfer whose outcome is unknown. A refused one is not recorded, and so must not have committed. */
    synchronized void unknown(long coins) {
        unknown.add(coins);
    }

    synchronized void closeGiver(Holdings holdings) {
        giverAfter = holdings;
    }

    synchronized void closeTaker(Holdings holdings) {
        takerAfter = holdings;
    }

    synchronized boolean hasGiver() {
        return giver != null;
    }

    synchronized boolean isOpen() {
        return giver != null && taker != null;
    }

    synchronized boolean takesMore() {
        return isOpen() && unknown.size() < MAX_UNKNOWN;
    }

    synchronized long takerId() {
        return Objects.requireNonNull(taker).id;
    }

    synchronized boolean isFinished() {
        return giverAfter != null;
    }

    synchronized boolean hasTakersCount() {
        return takerAfter != null;
    }

    synchronized boolean isClosed() {
        return giverAfter != null && takerAfter != null;
    }

    synchronized InventoryErrors balance() {
        if (giver == null || taker == null || giverAfter == null || takerAfter == null) {
            return new InventoryErrors(transfers, unknown.size(), 0, 0, 1);
        }
        String stack = ProbeCoins.stackOf(giver.id);
        long given = giver.before.count(stack) - giverAfter.count(stack);
        long taken = takerAfter.count(stack) - taker.before.count(stack);
        // Coins that appeared or vanished must count only once, so only the side that fits the transfers better is
        // compared with them.
        long made = taken - given;
        long byGiver = leastExcess(given - acknowledgedCoins);
        long byTaker = leastExcess(taken - acknowledgedCoins);
        long excess = Math.abs(byGiver) < Math.abs(byTaker) ? byGiver : byTaker;
        return new InventoryErrors(
                transfers,
                unknown.size(),
                inTransfers(-made) + inTransfers(-excess),
                inTransfers(made) + inTransfers(excess),
                0);
    }

    /** What remains of a surplus after subtracting the subset of unknown transfers that explains it best. */
    private long leastExcess(long surplus) {
        long least = surplus;
        for (int choice = 1; choice < 1 << unknown.size(); choice++) {
            long rest = surplus;
            for (int i = 0; i < unknown.size(); i++) {
                rest -= (choice >> i & 1) * unknown.get(i);
            }
            least = Math.abs(rest) < Math.abs(least) ? rest : least;
        }
        return least;
    }

    /** Converts coins to transfers: zero unless positive, and otherwise at least one. */
    private static long inTransfers(long coins) {
        return coins <= 0 ? 0 : Math.max(1, Math.round((double) coins / UNIT));
    }
}
