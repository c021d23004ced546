package dev.plesio.server.sql.fencing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.BatchingStore;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.Inspection;
import dev.plesio.server.sql.OnBothStores;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FencingTableTest extends OnBothStores {
    private static final int ROUNDS = 8;

    /** SQLite has no queue for its lock, so a writer that never paused or ended could keep a strike out for good. */
    private static final int WRITES_IN_A_ROW = 24;

    private static final FencingTable.Members FOUNDED = new FencingTable.Members(List.of(), true);
    private static final FencingTable.Members SILENCE = new FencingTable.Members(List.of(), false);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<FencingTable> fencingTables = new ArrayList<>();

    @AfterEach
    void leave() {
        threads.shutdownNow();
        fencingTables.forEach(FencingTable::close);
    }

    @Test
    void theFirstNodeFoundsTheClusterAndTheNextIsSentToIt() throws Exception {
        FencingTable first = enrol(1);
        FencingTable second = enrol(2);

        assertThat(first.found(false)).isEqualTo(FOUNDED);
        assertThat(first.members()).isEmpty();
        assertThat(second.found(true)).isEqualTo(new FencingTable.Members(List.of("host:1"), false));

        assertThat(second.joinBeside(List.of(1L, 2L))).isTrue();
        assertThat(first.members()).containsExactly("host:2");
    }

    @Test
    void memberThatAnswersTheRollCallStays() throws Exception {
        FencingTable member = founder(1);
        FencingTable newcomer = enrol(2);

        newcomer.callRoll();
        assertThat(newcomer.found(false)).isEqualTo(SILENCE);
        assertThat(member.check()).isTrue();

        assertThat(newcomer.found(true)).isEqualTo(new FencingTable.Members(List.of("host:1"), false));
        assertThat(member.check()).isTrue();
    }

    @Test
    void silentClusterIsStruckOutWhenTheTimeIsUpAndItsSnapshotGoesWithIt() throws Exception {
        FencingTable silent = founder(1);
        store.execute(new Request.Deposit("zone", new byte[1], 1));
        FencingTable newcomer = enrol(2);

        newcomer.callRoll();

        assertThat(newcomer.found(true)).isEqualTo(FOUNDED);
        assertThat(silent.check()).isFalse();
        assertThat(store.execute(new Request.Collect("zone", 0))).isEqualTo(new Result.Collected(null));
    }

    @Test
    void nodeAtTheAddressOfAnEarlierOneTakesItsPlaceWithoutWaiting() throws Exception {
        FencingTable crashed = founder(1);

        FencingTable restarted = enrol(2, "host:1");

        assertThat(crashed.check()).isFalse();
        assertThat(restarted.found(false)).isEqualTo(FOUNDED);
    }

    @Test
    void nodeThatWasStruckOutNeitherStrikesNorJoinsNorFounds() throws Exception {
        FencingTable winner = founder(1);
        FencingTable loser = enrol(2);
        assertThat(winner.strikeOut(List.of(2L))).isTrue();

        assertThat(loser.strikeOut(List.of(1L))).isFalse();
        assertThat(loser.joinBeside(List.of(1L))).isFalse();
        loser.callRoll();
        assertThat(loser.found(true)).isEqualTo(SILENCE);

        assertThat(winner.check()).isTrue();
        assertThat(winner.members()).isEmpty();
    }

    @Test
    void nobodyBecomesAMemberBesideNodesThatWereStruckOut() throws Exception {
        FencingTable winner = founder(1);
        assertThat(enrol(2).joinBeside(List.of(1L))).isTrue();
        winner.strikeOut(List.of(2L));

        assertThat(enrol(3).joinBeside(List.of(2L, 3L))).isFalse();
        assertThat(winner.members()).isEmpty();
    }

    @Test
    void nobodyBecomesAMemberBesideANodeThatLeavesTheRollCallUnanswered() throws Exception {
        FencingTable member = founder(1);
        FencingTable newcomer = enrol(2);

        newcomer.callRoll();
        assertThat(newcomer.joinBeside(List.of(1L))).isFalse();
        member.check();

        assertThat(newcomer.joinBeside(List.of(1L))).isTrue();
    }

    @Test
    void surveyShowsWhoHasAnswered() throws Exception {
        FencingTable caller = founder(1);
        FencingTable living = enrol(2);
        living.joinBeside(List.of(1L));
        enrol(3);

        assertThat(caller.survey(List.of(2L, 3L)))
                .extracting(FencingTable.Entry::doubted)
                .containsExactly(false, true, true);
        living.check();

        assertThat(caller.survey(List.of()))
                .containsExactly(
                        new FencingTable.Entry(1, true, false),
                        new FencingTable.Entry(2, true, false),
                        new FencingTable.Entry(3, false, true));
    }

    @Test
    void strikeThatAnotherStrikeOrAnAnswerHasOvertakenDoesNothing() throws Exception {
        FencingTable first = founder(1);
        FencingTable second = enrol(2);
        FencingTable third = enrol(3);
        List<FencingTable.Entry> silent = first.survey(List.of(2L));
        second.check();
        List<FencingTable.Entry> answered = third.survey(List.of());

        assertThat(first.strikeOutIfUnchanged(silent, List.of(2L))).isFalse();
        assertThat(first.strikeOutIfUnchanged(answered, List.of(2L))).isTrue();
        assertThat(third.strikeOutIfUnchanged(answered, List.of(1L))).isFalse();
        assertThat(second.strikeOutIfUnchanged(second.survey(List.of(1L)), List.of(1L)))
                .isFalse();

        assertThat(third.survey(List.of()))
                .containsExactly(new FencingTable.Entry(1, true, false), new FencingTable.Entry(3, false, false));
    }

    @Test
    void ofTwoNodesThatStartAtOnceOneFoundsAndOfTwoThatStrikeEachOtherOneLives() throws Exception {
        for (long round = 0; round < ROUNDS; round++) {
            List<Long> left = List.of(2 * round);
            List<Long> right = List.of(2 * round + 1);
            try (FencingTable one = FencingTable.enrol(storeRig.settings(), left.get(0), "left:1");
                    FencingTable other = FencingTable.enrol(storeRig.settings(), right.get(0), "right:1")) {
                assertThat(race(() -> one.found(false), () -> other.found(false)))
                        .containsOnlyOnce(FOUNDED);

                List<Boolean> won = race(() -> one.strikeOut(right), () -> other.strikeOut(left));

                assertThat(won).containsExactlyInAnyOrder(true, false).containsExactly(one.check(), other.check());
            }
        }
    }

    @Test
    void clerkOfANodeThatWasStruckOutCarriesOutNothingMore() throws Exception {
        FencingTable winner = founder(1);
        enrol(2);
        try (BatchingStore batchingStore = BatchingStore.open(storeRig.settings())) {
            batchingStore.writeAs(2);
            as(Result.Opened.class, ask(batchingStore, new Request.Open(ANN, 1, 0)));
            as(
                    Result.Committed.class,
                    ask(batchingStore, transaction("before", 1, save(ANN, 1, 1, "before"), pay(null, ANN, 7))));
            as(Result.Saved.class, ask(batchingStore, new Request.Deposit("zone", new byte[] {1}, 1)));

            winner.strikeOut(List.of(2L));

            assertThat(List.of(
                            save(ANN, 1, 2, "after"),
                            transaction("after", 1, null, pay(null, ANN, 100)),
                            new Request.Open(ANN, 9, 0),
                            new Request.Identify("bob", "Bob", 2, 0),
                            new Request.Deposit("zone", new byte[] {2}, 1),
                            new Request.Collect("zone", 0)))
                    .allSatisfy(request -> as(Result.Unavailable.class, ask(batchingStore, request)));
        }

        store.writeAs(1);
        assertThat(saved(ANN, 2)).isEqualTo("before");
        assertThat(gold(ANN)).isEqualTo(7);
        assertThat(store.execute(new Request.ListCharacters("bob"))).isEqualTo(new Result.Characters(List.of()));
        assertThat(as(Result.Collected.class, store.execute(new Request.Collect("zone", 0)))
                        .data())
                .containsExactly(1);
    }

    @Test
    void noWriteThatWasUnderWayCommitsAfterTheStrike() throws Exception {
        FencingTable winner = founder(0);
        Database loser = storeRig.open();
        for (long uid = 1; uid <= ROUNDS; uid++) {
            FencingTable.enrol(storeRig.settings(), uid, "loser:1").close();
            loser.writeAs(uid);
            CountDownLatch busy = new CountDownLatch(1);
            String prefix = uid + "/";
            Future<?> minting = threads.submit(() -> {
                boolean admitted = true;
                for (int i = 0; admitted && i < WRITES_IN_A_ROW; i++) {
                    admitted = loser.execute(transaction(prefix + i, 1, null, pay(null, ANN, 1)))
                            instanceof Result.Committed;
                    busy.countDown();
                }
            });
            busy.await();

            assertThat(winner.strikeOut(List.of(uid))).isTrue();
            long atTheStrike = Inspection.check(storeRig.settings()).transactions();

            minting.get();
            assertThat(gold(ANN)).isEqualTo(atTheStrike).isGreaterThanOrEqualTo(uid);
        }
    }

    private FencingTable founder(long uid) throws Exception {
        FencingTable fencingTable = enrol(uid);
        assertThat(fencingTable.found(false)).isEqualTo(FOUNDED);
        return fencingTable;
    }

    private FencingTable enrol(long uid) throws Exception {
        return enrol(uid, "host:" + uid);
    }

    private FencingTable enrol(long uid, String address) throws Exception {
        FencingTable fencingTable = FencingTable.enrol(storeRig.settings(), uid, address);
        fencingTables.add(fencingTable);
        return fencingTable;
    }

    private <T> List<T> race(Callable<T> one, Callable<T> other) throws Exception {
        CyclicBarrier start = new CyclicBarrier(2);
        Future<T> first = threads.submit(() -> {
            start.await();
            return one.call();
        });
        start.await();
        T second = other.call();
        return List.of(first.get(), second);
    }

    private static Result ask(BatchingStore batchingStore, Request request) {
        CompletableFuture<Result> result = new CompletableFuture<>();
        batchingStore.submit(request, result::complete);
        return result.join();
    }
}
