package dev.plesio.server.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two nodes write to one database at the same moment. Each outcome here holds whichever comes first. */
class SharedStoreTest extends OnBothStores {
    private static final int ROUNDS = 25;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private Database other;

    @BeforeEach
    void openAgain() throws Exception {
        other = storeRig.open();
    }

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    void theSameGoldOrItemIsSpentOnce() throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            commit(pay(null, ANN, 1), new StoreTransaction.NewItem(ANN, "Sword", new byte[0]));
            long sword = inventory(ANN).items().get(0).id();

            assertThat(race(
                            transaction("a" + round, 1, null, pay(ANN, BOB, 1)),
                            transaction("b" + round, 1, null, pay(ANN, GUILD, 1))))
                    .hasOnlyElementsOfTypes(Result.Committed.class, Result.Refused.class)
                    .containsOnlyOnce(new Result.Refused(0, Result.Shortfall.NOT_HELD));
            assertThat(race(
                            transaction("c" + round, 1, null, new StoreTransaction.OfItem(ANN, BOB, sword)),
                            transaction("d" + round, 1, null, new StoreTransaction.OfItem(ANN, GUILD, sword))))
                    .containsOnlyOnce(new Result.Refused(0, Result.Shortfall.NOT_HELD));
        }
        assertThat(gold(BOB) + gold(GUILD)).isEqualTo(ROUNDS);
        assertThat(audit().items().get("Sword").held()).isEqualTo(ROUNDS);
    }

    @Test
    void oneKeyCommitsOnceEvenForDifferentHolders() throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            String key = "first kill " + round;
            assertThat(race(transaction(key, 1, null, pay(null, ANN, 1)), transaction(key, 2, null, pay(null, BOB, 1))))
                    .containsOnlyOnce(new Result.Repeated());
        }
        assertThat(gold(ANN) + gold(BOB)).isEqualTo(ROUNDS);
    }

    @Test
    void saveIsEitherSeenByTheSuccessorOrRefused() throws Exception {
        open(ANN, 1);
        for (int epoch = 1; epoch <= ROUNDS; epoch++) {
            String data = "of epoch " + epoch;
            List<Result> results = race(save(ANN, epoch, 1, data), new Request.Open(ANN, epoch + 1, 0));

            byte[] seen = as(Result.Opened.class, results.get(1)).data();
            assertThat(open(ANN, epoch + 1).data()).isEqualTo(seen);
            assertThat(results.get(0))
                    .isEqualTo(
                            data.equals(saved(ANN, epoch + 1)) ? new Result.Saved(null) : new Result.Stale(epoch + 1));
        }
    }

    @Test
    void newCharacterIsMadeOnceAndOneOfTwoLoginsIsToldOfTheOther() throws Exception {
        for (int round = 1; round <= ROUNDS; round++) {
            String account = "account " + round;
            List<Result> made = race(
                    new Request.Identify(account, "Ann", 100 + round, 0),
                    new Request.Identify(account, "Ann", 200 + round, 0));
            assertThat(made.get(1)).isEqualTo(made.get(0));
            Owner first =
                    Owner.character(as(Result.Identified.class, made.get(0)).character());
            store.execute(new Request.Identify(account, "Bob", round, 0));

            assertThat(race(new Request.Open(first, 1, 7), new Request.Open(Owner.character(round), 1, 8)))
                    .extracting(
                            result -> as(Result.Opened.class, result).logins().size())
                    .containsExactlyInAnyOrder(1, 2);
        }
    }

    @Test
    void randomTradesLeaveEachHolderWhatItsCommittedTransactionsAddUpTo() throws Exception {
        int holders = 6;
        long[] expected = LongStream.generate(() -> 100).limit(holders).toArray();
        for (int id = 0; id < holders; id++) {
            commit(pay(null, Owner.character(id), 100));
        }

        for (long[] gains : together(List.<Callable<long[]>>of(
                () -> trade(store, 1, holders),
                () -> trade(store, 2, holders),
                () -> trade(other, 3, holders),
                () -> trade(other, 4, holders)))) {
            assertThat(LongStream.of(gains)).anyMatch(gain -> gain != 0);
            for (int id = 0; id < holders; id++) {
                expected[id] += gains[id];
            }
        }

        assertThat(LongStream.range(0, holders)
                        .map(id -> gold(Owner.character(id)))
                        .toArray())
                .isEqualTo(expected);
        assertThat(audit().stacks().get("gold").held()).isEqualTo(100L * holders);
    }

    @Test
    void nodesThatStartTogetherOnAnEmptyDatabaseMakeOneStore() throws Exception {
        try (StoreRig empty = kind.in(folder)) {
            List<Database> nodes = together(List.<Callable<Database>>of(empty::open, empty::open, empty::open));

            assertThat(nodes)
                    .allSatisfy(node ->
                            assertThat(node.secret()).isEqualTo(nodes.get(0).secret()));
            assertThat(nodes.get(0).secret()).isNotEqualTo(store.secret());
        }
    }

    /** Batches name their holders in any order, which would deadlock if they locked them so. Gives each one's gain. */
    private static long[] trade(Database node, int seed, int holders) {
        Random random = new Random(seed);
        long[] gains = new long[holders];
        for (int round = 0; round < ROUNDS; round++) {
            List<int[]> trades = new ArrayList<>();
            List<Request> batch = new ArrayList<>();
            for (int i = random.nextInt(4); i >= 0; i--) {
                int[] trade = {random.nextInt(holders), random.nextInt(holders), 1 + random.nextInt(80)};
                trades.add(trade);
                StoreTransaction.Step step = pay(Owner.character(trade[0]), Owner.character(trade[1]), trade[2]);
                batch.add(transaction(seed + " " + round + " " + i, 1, null, step));
            }
            List<Result> results = node.execute(batch);
            assertThat(results).hasOnlyElementsOfTypes(Result.Committed.class, Result.Refused.class);
            for (int i = 0; i < trades.size(); i++) {
                if (results.get(i) instanceof Result.Committed) {
                    int[] trade = trades.get(i);
                    gains[trade[0]] -= trade[2];
                    gains[trade[1]] += trade[2];
                }
            }
        }
        return gains;
    }

    private List<Result> race(Request here, Request there) throws Exception {
        return together(List.<Callable<Result>>of(() -> store.execute(here), () -> other.execute(there)));
    }

    private <T> List<T> together(List<Callable<T>> tasks) throws Exception {
        CyclicBarrier start = new CyclicBarrier(tasks.size());
        List<Future<T>> running = new ArrayList<>();
        for (Callable<T> task : tasks) {
            running.add(threads.submit(() -> {
                start.await();
                return task.call();
            }));
        }
        List<T> results = new ArrayList<>();
        for (Future<T> task : running) {
            results.add(task.get());
        }
        return results;
    }
}
