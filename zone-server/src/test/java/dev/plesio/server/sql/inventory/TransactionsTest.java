package dev.plesio.server.sql.inventory;

import static dev.plesio.server.core.persistence.store.Result.Shortfall.NOT_HELD;
import static dev.plesio.server.core.persistence.store.Result.Shortfall.NO_ROOM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.Inspection;
import dev.plesio.server.sql.OnBothStores;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TransactionsTest extends OnBothStores {
    private static final StoreTransaction.Step SWORD =
            new StoreTransaction.NewItem(BOB, "Sword", new byte[] {0, -1, 39});

    @Test
    void tradeMovesGoldAndAnItemAndTheLedgerHasItsSteps() throws Exception {
        commit(pay(null, ANN, 100), SWORD);
        long sword = inventory(BOB).items().get(0).id();

        store.execute(transaction(
                "trade", 1, null, pay(ANN, BOB, 100), new StoreTransaction.OfItem(BOB, ANN, sword), pay(BOB, null, 5)));
        reopen();

        assertThat(inventory(BOB)).isEqualTo(new Inventory(2, List.of(new Inventory.Stack("gold", 95)), List.of()));
        assertThat(inventory(ANN))
                .usingRecursiveComparison()
                .isEqualTo(new Inventory(
                        2, List.of(), List.of(new Inventory.Item(sword, "Sword", new byte[] {0, -1, 39}))));
        assertThat(Inspection.history(storeRig.settings(), "character:1", Long.MAX_VALUE, 1)
                        .transactions())
                .containsExactly(new LedgerHistory.Transaction(
                        2,
                        Instant.ofEpochSecond(1),
                        "for trade",
                        "trade",
                        List.of(
                                new LedgerHistory.Step("character:1", "character:2", "gold", 100, null),
                                new LedgerHistory.Step("character:2", "character:1", "Sword", 1, sword),
                                new LedgerHistory.Step("character:2", null, "gold", 5, null))));
        assertThat(audit().transactions()).isEqualTo(2);
    }

    @Test
    void refusedStepUndoesTheWholeTransactionWithItsSaveAndLeavesItsKeyFree() throws Exception {
        open(ANN, 1);
        commit(pay(null, ANN, 10));
        Request.Save done = save(ANN, 1, 1, "done");

        assertThat(store.execute(transaction("key", 1, done, SWORD, pay(ANN, BOB, 6), pay(ANN, GUILD, 6))))
                .isEqualTo(new Result.Refused(2, NOT_HELD));

        assertThat(gold(ANN)).isEqualTo(10);
        assertThat(inventory(BOB)).isEqualTo(Inventory.EMPTY);
        assertThat(saved(ANN, 1)).isNull();
        assertThat(audit().transactions()).isEqualTo(1);
        as(Result.Committed.class, store.execute(transaction("key", 2, done, pay(ANN, BOB, 6))));
        assertThat(saved(ANN, 1)).isEqualTo("done");
    }

    @Test
    void refusedAttemptStaysRefusedForAnHourThoughItCouldCommitNow() throws Exception {
        Request.Transact early = transaction("key", 1, null, pay(ANN, BOB, 6));
        assertThat(store.execute(List.of(early, transaction("gift", 1, null, pay(null, ANN, 10)), early)))
                .hasExactlyElementsOfTypes(Result.Refused.class, Result.Committed.class, Result.Refused.class);
        reopen();

        sweepAt(early.transaction().timeMs() + Ledger.REFUSALS_KEPT_MS);
        assertThat(store.execute(early)).isEqualTo(new Result.Refused(0, NOT_HELD));
        sweepAt(early.transaction().timeMs() + Ledger.REFUSALS_KEPT_MS + 1);
        as(Result.Committed.class, store.execute(early));
    }

    private void sweepAt(long timeMs) {
        StoreTransaction hopeless =
                new StoreTransaction("at " + timeMs, 0, "sweep", timeMs, List.of(pay(GUILD, BOB, 1)));
        as(Result.Refused.class, store.execute(new Request.Transact(hopeless, null)));
    }

    @Test
    void failureOfTheLastWriteUndoesTheEarlierOnesAndSparesTheOtherTransactions() throws Exception {
        open(ANN, 1);
        storeRig.tamper("CREATE UNIQUE INDEX once ON ledger (count)");
        commit(pay(null, ANN, 10));

        List<Result> results = store.execute(List.of(
                transaction("breaks", 1, save(ANN, 1, 1, "done"), pay(ANN, BOB, 10)),
                transaction("fits", 1, null, pay(ANN, BOB, 3))));

        assertThat(results).hasExactlyElementsOfTypes(Result.Unavailable.class, Result.Committed.class);
        assertThat(List.of(gold(ANN), gold(BOB))).containsExactly(7L, 3L);
        assertThat(saved(ANN, 1)).isNull();
        assertThat(audit().transactions()).isEqualTo(2);
    }

    @Test
    void keyCommitsOnceAndOnlyItsOwnAttemptIsToldThatItDid() throws Exception {
        Request reward = transaction("quest", 1, null, pay(null, ANN, 50));
        Request rival = transaction("quest", 2, null, pay(null, ANN, 50));
        Result committed = new Result.Committed(List.of(
                new Result.Held(ANN, new Inventory(1, List.of(new Inventory.Stack("gold", 50)), List.of()))));

        assertThat(store.execute(List.of(reward, rival, reward)))
                .containsExactly(committed, new Result.Repeated(), committed);
        reopen();

        assertThat(store.execute(rival)).isEqualTo(new Result.Repeated());
        assertThat(store.execute(reward)).isEqualTo(committed);
        assertThat(audit().transactions()).isEqualTo(1);
    }

    @Test
    void staleWriterCommitsNothingNewButLearnsOfWhatItDidCommit() {
        open(ANN, 1);
        Request reward = transaction("first", 1, save(ANN, 1, 1, "first done"), pay(null, ANN, 50));
        store.execute(reward);
        open(ANN, 2);

        assertThat(store.execute(transaction("second", 1, save(ANN, 1, 2, "second done"), pay(null, ANN, 50))))
                .isEqualTo(new Result.Stale(2));
        assertThat(store.execute(reward)).isInstanceOf(Result.Committed.class);
        assertThat(gold(ANN)).isEqualTo(50);
        assertThat(saved(ANN, 2)).isEqualTo("first done");
    }

    @Test
    void itemHasOneHolderAndItsIdIsNeverUsedAgain() throws Exception {
        commit(SWORD);
        long sword = inventory(BOB).items().get(0).id();

        List<Result> results = store.execute(List.of(
                transaction("sell", 1, null, new StoreTransaction.OfItem(BOB, ANN, sword)),
                transaction("sell again", 1, null, new StoreTransaction.OfItem(BOB, GUILD, sword)),
                transaction("pass on", 1, null, new StoreTransaction.OfItem(ANN, GUILD, sword))));
        assertThat(results)
                .hasExactlyElementsOfTypes(Result.Committed.class, Result.Refused.class, Result.Committed.class);
        assertThat(transact(new StoreTransaction.OfItem(ANN, null, sword))).isEqualTo(new Result.Refused(0, NOT_HELD));

        commit(new StoreTransaction.OfItem(GUILD, null, sword));
        reopen();
        commit(SWORD, SWORD);

        assertThat(inventory(BOB).items())
                .extracting(Inventory.Item::id)
                .hasSize(2)
                .doesNotHaveDuplicates()
                .doesNotContain(sword);
        assertThat(audit().items().get("Sword").held()).isEqualTo(2);
    }

    @Test
    void noCountOverflowsOrGoesBelowZeroAndNoInventoryOutgrowsItsLimit() {
        commit(pay(null, ANN, Long.MAX_VALUE));
        commit(new StoreTransaction.NewItem(BOB, "x", new byte[Inventory.MAX_BYTES - Inventory.ENTRY_BYTES - 1]));

        assertThat(transact(pay(null, ANN, 1))).isEqualTo(new Result.Refused(0, NO_ROOM));
        assertThat(transact(pay(GUILD, ANN, -1))).isEqualTo(new Result.Refused(0, NOT_HELD));
        assertThat(transact(pay(ANN, GUILD, 1), pay(ANN, BOB, 1))).isEqualTo(new Result.Refused(1, NO_ROOM));
        commit(pay(ANN, ANN, 5));
        assertThat(gold(ANN)).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void historyHasEachTransactionOnceBeforeAndAfterItIsIndexed() throws Exception {
        int count = HolderIndex.STEP + 3;
        commit(pay(null, ANN, count));
        store.execute(IntStream.range(1, count - 2)
                .<Request>mapToObj(i -> transaction("pay " + i, 1, null, pay(ANN, i % 2 == 0 ? GUILD : null, 1)))
                .toList());
        commit(pay(ANN, BOB, 1));
        commit(pay(BOB, GUILD, 1), pay(GUILD, ANN, 1));

        assertThat(historyOf("character:1", Long.MAX_VALUE, count))
                .isEqualTo(LongStream.rangeClosed(1, count).boxed().toList());
        assertThat(historyOf("group:guild/Owls", Long.MAX_VALUE, 2)).containsExactly(count - 2L, (long) count);
        assertThat(historyOf("group:guild/Owls", 7, 9)).containsExactly(3L, 5L);
    }

    private List<Long> historyOf(String holder, long before, int limit) throws Exception {
        return Inspection.history(storeRig.settings(), holder, before, limit).transactions().stream()
                .map(LedgerHistory.Transaction::id)
                .toList();
    }

    @Test
    void keysAndOwnersWithQuotesAndEscapesAreFoundAgain() throws Exception {
        String text = "a\",\"b\\u0041\n\t{🦉}";
        Owner group = Owner.group(text);
        store.execute(transaction(text, 1, null, pay(null, group, 5)));

        reopen();

        assertThat(store.execute(transaction(text, 2, null, pay(null, group, 5))))
                .isEqualTo(new Result.Repeated());
        assertThat(gold(group)).isEqualTo(5);
    }

    @Test
    void inventoryFromAFailedCommitIsNotTakenForAnotherNodesOfTheSameVersion() throws Exception {
        storeRig.tamper("CREATE UNIQUE INDEX once ON ledger (count)");
        commit(pay(null, ANN, 10));
        as(Result.Unavailable.class, transact(pay(null, ANN, 10)));

        storeRig.open().execute(transaction("elsewhere", 1, null, pay(null, ANN, 3)));

        assertThat(gold(ANN)).isEqualTo(13);
    }
}
