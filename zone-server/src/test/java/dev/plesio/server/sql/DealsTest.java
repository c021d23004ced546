package dev.plesio.server.sql;

import static dev.plesio.server.store.Result.Shortfall.NOT_HELD;
import static dev.plesio.server.store.Result.Shortfall.NO_ROOM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Purse;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class DealsTest extends OnBothStores {
    private static final Deal.Step SWORD = new Deal.NewItem(BOB, "Sword", new byte[] {0, -1, 39});

    @Test
    void tradeMovesGoldAndAnItemAndTheLedgerHasItsSteps() throws Exception {
        commit(pay(null, ANN, 100), SWORD);
        long sword = purse(BOB).items().get(0).id();

        store.execute(deal("trade", 1, null, pay(ANN, BOB, 100), new Deal.OfItem(BOB, ANN, sword), pay(BOB, null, 5)));
        reopen();

        assertThat(purse(BOB)).isEqualTo(new Purse(2, List.of(new Purse.Stack("gold", 95)), List.of()));
        assertThat(purse(ANN))
                .usingRecursiveComparison()
                .isEqualTo(new Purse(2, List.of(), List.of(new Purse.Item(sword, "Sword", new byte[] {0, -1, 39}))));
        assertThat(Inspection.history(site.settings(), "character:1", Long.MAX_VALUE, 1)
                        .transactions())
                .containsExactly(new History.Transaction(
                        2,
                        Instant.ofEpochSecond(1),
                        "for trade",
                        "trade",
                        List.of(
                                new History.Step("character:1", "character:2", "gold", 100, null),
                                new History.Step("character:2", "character:1", "Sword", 1, sword),
                                new History.Step("character:2", null, "gold", 5, null))));
        assertThat(audit().transactions()).isEqualTo(2);
    }

    @Test
    void refusedStepUndoesTheWholeDealWithItsSaveAndLeavesItsKeyFree() throws Exception {
        open(ANN, 1);
        commit(pay(null, ANN, 10));
        Request.Save done = save(ANN, 1, 1, "done");

        assertThat(store.execute(deal("key", 1, done, SWORD, pay(ANN, BOB, 6), pay(ANN, GUILD, 6))))
                .isEqualTo(new Result.Refused(2, NOT_HELD));

        assertThat(gold(ANN)).isEqualTo(10);
        assertThat(purse(BOB)).isEqualTo(Purse.EMPTY);
        assertThat(saved(ANN, 1)).isNull();
        assertThat(audit().transactions()).isEqualTo(1);
        as(Result.Committed.class, store.execute(deal("key", 2, done, pay(ANN, BOB, 6))));
        assertThat(saved(ANN, 1)).isEqualTo("done");
    }

    @Test
    void refusedAttemptStaysRefusedForAnHourThoughItCouldCommitNow() throws Exception {
        Request.Transact early = deal("key", 1, null, pay(ANN, BOB, 6));
        assertThat(store.execute(List.of(early, deal("gift", 1, null, pay(null, ANN, 10)), early)))
                .hasExactlyElementsOfTypes(Result.Refused.class, Result.Committed.class, Result.Refused.class);
        reopen();

        sweepAt(early.deal().timeMs() + Refusals.KEPT_MS);
        assertThat(store.execute(early)).isEqualTo(new Result.Refused(0, NOT_HELD));
        sweepAt(early.deal().timeMs() + Refusals.KEPT_MS + 1);
        as(Result.Committed.class, store.execute(early));
    }

    private void sweepAt(long timeMs) {
        Deal hopeless = new Deal("at " + timeMs, 0, "sweep", timeMs, List.of(pay(GUILD, BOB, 1)));
        as(Result.Refused.class, store.execute(new Request.Transact(hopeless, null)));
    }

    @Test
    void failureOfTheLastWriteUndoesTheEarlierOnesAndSparesTheOtherDeals() throws Exception {
        open(ANN, 1);
        site.tamper("CREATE UNIQUE INDEX once ON ledger (count)");
        commit(pay(null, ANN, 10));

        List<Result> results = store.execute(List.of(
                deal("breaks", 1, save(ANN, 1, 1, "done"), pay(ANN, BOB, 10)),
                deal("fits", 1, null, pay(ANN, BOB, 3))));

        assertThat(results).hasExactlyElementsOfTypes(Result.Unavailable.class, Result.Committed.class);
        assertThat(List.of(gold(ANN), gold(BOB))).containsExactly(7L, 3L);
        assertThat(saved(ANN, 1)).isNull();
        assertThat(audit().transactions()).isEqualTo(2);
    }

    @Test
    void keyCommitsOnceAndOnlyItsOwnAttemptIsToldThatItDid() throws Exception {
        Request reward = deal("quest", 1, null, pay(null, ANN, 50));
        Request rival = deal("quest", 2, null, pay(null, ANN, 50));
        Result committed = new Result.Committed(List.of(
                new Result.Held(ANN, new Purse(1, List.of(new Purse.Stack("gold", 50)), List.of()))));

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
        Request reward = deal("first", 1, save(ANN, 1, 1, "first done"), pay(null, ANN, 50));
        store.execute(reward);
        open(ANN, 2);

        assertThat(store.execute(deal("second", 1, save(ANN, 1, 2, "second done"), pay(null, ANN, 50))))
                .isEqualTo(new Result.Stale(2));
        assertThat(store.execute(reward)).isInstanceOf(Result.Committed.class);
        assertThat(gold(ANN)).isEqualTo(50);
        assertThat(saved(ANN, 2)).isEqualTo("first done");
    }

    @Test
    void itemHasOneHolderAndItsIdIsNeverUsedAgain() throws Exception {
        commit(SWORD);
        long sword = purse(BOB).items().get(0).id();

        List<Result> results = store.execute(List.of(
                deal("sell", 1, null, new Deal.OfItem(BOB, ANN, sword)),
                deal("sell again", 1, null, new Deal.OfItem(BOB, GUILD, sword)),
                deal("pass on", 1, null, new Deal.OfItem(ANN, GUILD, sword))));
        assertThat(results)
                .hasExactlyElementsOfTypes(Result.Committed.class, Result.Refused.class, Result.Committed.class);
        assertThat(transact(new Deal.OfItem(ANN, null, sword))).isEqualTo(new Result.Refused(0, NOT_HELD));

        commit(new Deal.OfItem(GUILD, null, sword));
        reopen();
        commit(SWORD, SWORD);

        assertThat(purse(BOB).items())
                .extracting(Purse.Item::id)
                .hasSize(2)
                .doesNotHaveDuplicates()
                .doesNotContain(sword);
        assertThat(audit().items().get("Sword").held()).isEqualTo(2);
    }

    @Test
    void noCountOverflowsOrGoesBelowZeroAndNoPurseOutgrowsItsLimit() {
        commit(pay(null, ANN, Long.MAX_VALUE));
        commit(new Deal.NewItem(BOB, "x", new byte[Purse.MAX_BYTES - Purse.ENTRY_BYTES - 1]));

        assertThat(transact(pay(null, ANN, 1))).isEqualTo(new Result.Refused(0, NO_ROOM));
        assertThat(transact(pay(GUILD, ANN, -1))).isEqualTo(new Result.Refused(0, NOT_HELD));
        assertThat(transact(pay(ANN, GUILD, 1), pay(ANN, BOB, 1))).isEqualTo(new Result.Refused(1, NO_ROOM));
        commit(pay(ANN, ANN, 5));
        assertThat(gold(ANN)).isEqualTo(Long.MAX_VALUE);
    }
}
