package dev.plesio.server.sql.fencing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.BatchingStore;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.Inspection;
import dev.plesio.server.sql.OnBothStores;
import dev.plesio.server.sql.dialect.SqlDialect;
import java.sql.SQLException;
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

    /** SQLite has no queue for its lock, so a writer that never paused or ended could block the fencing for ever. */
    private static final int WRITES_IN_A_ROW = 24;

    private static final FencingTable.OtherMembers FOUNDED = new FencingTable.OtherMembers(List.of(), true);
    private static final FencingTable.OtherMembers SILENCE = new FencingTable.OtherMembers(List.of(), false);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<FencingTable> fencingTables = new ArrayList<>();

    @AfterEach
    void leave() {
        threads.shutdownNow();
        fencingTables.forEach(FencingTable::close);
    }

    @Test
    void theFirstNodeFoundsTheClusterAndTheNextIsSentToIt() throws Exception {
        FencingTable first = register(1);
        FencingTable second = register(2);

        assertThat(first.foundCluster(false)).isEqualTo(FOUNDED);
        assertThat(first.members()).isEmpty();
        assertThat(second.foundCluster(true)).isEqualTo(new FencingTable.OtherMembers(List.of("host:1"), false));

        assertThat(second.joinIfPeerAnswered(List.of(1L, 2L))).isTrue();
        assertThat(first.members()).containsExactly("host:2");
    }

    @Test
    void memberThatAnswersTheProbeStays() throws Exception {
        FencingTable member = founder(1);
        FencingTable newcomer = register(2);

        newcomer.probeMembers();
        assertThat(newcomer.foundCluster(false)).isEqualTo(SILENCE);
        assertThat(member.check()).isTrue();

        assertThat(newcomer.foundCluster(true)).isEqualTo(new FencingTable.OtherMembers(List.of("host:1"), false));
        assertThat(member.check()).isTrue();
    }

    @Test
    void silentClusterIsFencedWhenTheTimeIsUp() throws Exception {
        FencingTable silent = founder(1);
        FencingTable newcomer = register(2);

        newcomer.probeMembers();

        assertThat(newcomer.foundCluster(true)).isEqualTo(FOUNDED);
        assertThat(silent.check()).isFalse();
    }

    @Test
    void nodeAtTheAddressOfAnEarlierOneTakesItsPlaceWithoutWaiting() throws Exception {
        FencingTable crashed = founder(1);

        FencingTable restarted = register(2, "host:1");

        assertThat(crashed.check()).isFalse();
        assertThat(restarted.foundCluster(false)).isEqualTo(FOUNDED);
    }

    @Test
    void fencedNodeNeitherFencesNorJoinsNorFounds() throws Exception {
        FencingTable winner = founder(1);
        FencingTable loser = register(2);
        assertThat(winner.fence(List.of(2L))).isTrue();

        assertThat(loser.fence(List.of(1L))).isFalse();
        assertThat(loser.joinIfPeerAnswered(List.of(1L))).isFalse();
        loser.probeMembers();
        assertThat(loser.foundCluster(true)).isEqualTo(SILENCE);

        assertThat(winner.check()).isTrue();
        assertThat(winner.members()).isEmpty();
    }

    @Test
    void nobodyJoinsThroughFencedNodes() throws Exception {
        FencingTable winner = founder(1);
        assertThat(register(2).joinIfPeerAnswered(List.of(1L))).isTrue();
        winner.fence(List.of(2L));

        assertThat(register(3).joinIfPeerAnswered(List.of(2L, 3L))).isFalse();
        assertThat(winner.members()).isEmpty();
    }

    @Test
    void nobodyJoinsThroughANodeThatLeavesTheProbeUnanswered() throws Exception {
        FencingTable member = founder(1);
        FencingTable newcomer = register(2);

        newcomer.probeMembers();
        assertThat(newcomer.joinIfPeerAnswered(List.of(1L))).isFalse();
        member.check();

        assertThat(newcomer.joinIfPeerAnswered(List.of(1L))).isTrue();
    }

    @Test
    void probeShowsWhoHasAnswered() throws Exception {
        FencingTable caller = founder(1);
        FencingTable alive = register(2);
        alive.joinIfPeerAnswered(List.of(1L));
        register(3);

        assertThat(caller.probe(List.of(2L, 3L)))
                .extracting(FencingTable.Entry::probePending)
                .containsExactly(false, true, true);
        alive.check();

        assertThat(caller.probe(List.of()))
                .containsExactly(
                        new FencingTable.Entry(1, true, false),
                        new FencingTable.Entry(2, true, false),
                        new FencingTable.Entry(3, false, true));
    }

    @Test
    void fencingDoesNothingIfTheTableHasChangedSinceTheDecision() throws Exception {
        FencingTable first = founder(1);
        FencingTable second = register(2);
        FencingTable third = register(3);
        List<FencingTable.Entry> silent = first.probe(List.of(2L));
        second.check();
        List<FencingTable.Entry> answered = third.probe(List.of());

        assertThat(first.fenceIfUnchanged(silent, List.of(2L))).isFalse();
        assertThat(first.fenceIfUnchanged(answered, List.of(2L))).isTrue();
        assertThat(third.fenceIfUnchanged(answered, List.of(1L))).isFalse();
        assertThat(second.fenceIfUnchanged(second.probe(List.of(1L)), List.of(1L)))
                .isFalse();

        assertThat(third.probe(List.of()))
                .containsExactly(new FencingTable.Entry(1, true, false), new FencingTable.Entry(3, false, false));
    }

    @Test
    void ofTwoNodesThatStartAtOnceOneFoundsAndOfTwoThatFenceEachOtherOneLives() throws Exception {
        for (long round = 0; round < ROUNDS; round++) {
            List<Long> left = List.of(2 * round);
            List<Long> right = List.of(2 * round + 1);
            try (FencingTable one = FencingTable.register(storeRig.settings(), left.get(0), "left:1");
                    FencingTable other = FencingTable.register(storeRig.settings(), right.get(0), "right:1")) {
                assertThat(race(() -> one.foundCluster(false), () -> other.foundCluster(false)))
                        .containsOnlyOnce(FOUNDED);

                List<Boolean> won = race(() -> one.fence(right), () -> other.fence(left));

                assertThat(won).containsExactlyInAnyOrder(true, false).containsExactly(one.check(), other.check());
            }
        }
    }

    @Test
    void storeOfAFencedNodeRunsNoMoreRequests() throws Exception {
        FencingTable winner = founder(1);
        register(2);
        try (BatchingStore batchingStore = new BatchingStore(Database.open(storeRig.settings()))) {
            batchingStore.writeAs(2);
            as(Result.Opened.class, ask(batchingStore, new Request.Open(ANN, 1, 0)));
            as(
                    Result.Committed.class,
                    ask(batchingStore, transaction("before", 1, save(ANN, 1, 1, "before"), pay(null, ANN, 7))));

            winner.fence(List.of(2L));

            assertThat(List.of(
                            save(ANN, 1, 2, "after"),
                            transaction("after", 1, null, pay(null, ANN, 100)),
                            new Request.Open(ANN, 9, 0),
                            new Request.Identify("bob", "Bob", 2, 0)))
                    .allSatisfy(request -> as(Result.Unavailable.class, ask(batchingStore, request)));
        }

        store.writeAs(1);
        assertThat(saved(ANN, 2)).isEqualTo("before");
        assertThat(gold(ANN)).isEqualTo(7);
        assertThat(store.execute(new Request.ListCharacters("bob"))).isEqualTo(new Result.Characters(null, List.of()));
    }

    @Test
    void noWriteInProgressCommitsAfterItsNodeIsFenced() throws Exception {
        FencingTable winner = founder(0);
        Database loser = storeRig.open();
        for (long uid = 1; uid <= ROUNDS; uid++) {
            FencingTable.register(storeRig.settings(), uid, "loser:1").close();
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

            assertThat(winner.fence(List.of(uid))).isTrue();
            long whenFenced = Inspection.check(storeRig.settings()).transactions();

            minting.get();
            assertThat(gold(ANN)).isEqualTo(whenFenced).isGreaterThanOrEqualTo(uid);
        }
    }

    @Test
    void onlyANodeWhoseLivenessLockIsFreeIsFencedAtOnce() throws Exception {
        FencingTable survivor = founder(1);
        FencingTable alive = register(Long.MIN_VALUE);
        register(-3).close();

        assertThat(survivor.fenceIfUnlocked(Long.MIN_VALUE)).isFalse();
        await().until(() -> survivor.fenceIfUnlocked(-3));

        assertThat(alive.probe(List.of())).extracting(FencingTable.Entry::uid).containsExactly(Long.MIN_VALUE, 1L);
        assertThat(alive.fenceIfUnlocked(1)).isFalse();
    }

    @Test
    void fencingAbortsTheTransactionOfAPausedNodeInPostgres() throws Exception {
        assumeFalse(storeRig.settings().url().isEmpty(), "SQLite cannot take its lock from a process");
        FencingTable survivor = founder(1);
        register(-2L << 20);
        try (SqlDialect paused = SqlDialect.open(storeRig.settings(), 1)) {
            assertThatThrownBy(() -> paused.write(session -> {
                        session.runScript("SET LOCAL idle_in_transaction_session_timeout = 0");
                        session.lockNode(-2L << 20, false);
                        return survivor.fenceIfUnchanged(survivor.probe(List.of()), List.of(-2L << 20));
                    }))
                    .isInstanceOf(SQLException.class);
        }

        assertThat(survivor.probe(List.of()))
                .extracting(FencingTable.Entry::uid)
                .containsExactly(1L);
    }

    private FencingTable founder(long uid) throws Exception {
        FencingTable fencingTable = register(uid);
        assertThat(fencingTable.foundCluster(false)).isEqualTo(FOUNDED);
        return fencingTable;
    }

    private FencingTable register(long uid) throws Exception {
        return register(uid, "host:" + uid);
    }

    private FencingTable register(long uid, String address) throws Exception {
        FencingTable fencingTable = FencingTable.register(storeRig.settings(), uid, address);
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
