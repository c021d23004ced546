package dev.plesio.server.sql.records;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Query.Position;
import dev.plesio.game.Transaction.RowChange;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.RecordQuery;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.Result.Shortfall;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.persistence.store.StoreTransaction.Step;
import dev.plesio.server.core.persistence.store.TableKey;
import dev.plesio.server.records.v1.Records;
import dev.plesio.server.sql.BatchingStore;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.Inspection;
import dev.plesio.server.sql.OnBothStores;
import dev.plesio.server.sql.StoreRig;
import dev.plesio.server.sql.accounts.AccountQueries;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecordStoreTest extends OnBothStores {
    private static final TableKey BOARD = new TableKey("game.Score", "50% #1", 0);
    private static final TableKey INBOX = new TableKey("game.Mail", "", 1);
    private static final long[] EDGES = {
        Long.MIN_VALUE, Long.MIN_VALUE + 1, -65_537, -256, -255, -1, 0, 1, 255, 256, 1L << 56, Long.MAX_VALUE
    };

    @Test
    void pagesAndRanksEqualASortOfAllRows() throws Exception {
        Random random = new Random(1);
        Map<String, Long> model = new HashMap<>();
        commit(write(new TableKey("game.Score", "50% ", 0).row("1#k0"), RowChange.PUT, 7));
        for (int batch = 0; batch < 6; batch++) {
            List<Request> requests = new ArrayList<>();
            for (int i = 0; i < 60; i++) {
                String key = "k" + random.nextInt(100);
                long score = random.nextBoolean()
                        ? EDGES[random.nextInt(EDGES.length)]
                        : random.nextLong() >> random.nextInt(64);
                boolean deletes = random.nextInt(4) == 0;
                model.compute(key, (same, old) -> deletes ? null : (Long) score);
                Step step = write(BOARD.row(key), deletes ? RowChange.DELETE : RowChange.PUT, score);
                requests.add(transaction(batch + "-" + i, 1, null, step));
            }
            store.execute(requests);
        }

        for (boolean highestFirst : List.of(true, false)) {
            Comparator<Long> better = highestFirst ? Comparator.reverseOrder() : Comparator.naturalOrder();
            Comparator<String> byKey = highestFirst ? Comparator.reverseOrder() : Comparator.naturalOrder();
            List<String> expected = model.keySet().stream()
                    .sorted(Comparator.<String, Long>comparing(model::get, better)
                            .thenComparing(byKey))
                    .map(key -> key + " " + model.get(key) + " "
                            + (1
                                    + model.values().stream()
                                            .filter(other -> better.compare(other, model.get(key)) < 0)
                                            .count()))
                    .toList();
            List<String> read = new ArrayList<>();
            String cursor = "";
            do {
                Position start = cursor.isEmpty() ? null : Position.parse(cursor);
                Records.Page page = store.read(new RecordQuery(BOARD, highestFirst, 7, start, null, false));
                assertThat(page.getTotal()).isEqualTo(model.size());
                page.getRowsList().forEach(row -> read.add(describe(row)));
                cursor = page.getNext();
            } while (!cursor.isEmpty());
            assertThat(read).isEqualTo(expected);

            for (int i = 0; i < expected.size(); i++) {
                String key = expected.get(i).substring(0, expected.get(i).indexOf(' '));
                Records.Page around = store.read(new RecordQuery(BOARD, highestFirst, 5, null, key, true));
                int first = Math.max(0, i - 2);
                assertThat(describe(around.getFound())).isEqualTo(expected.get(i));
                assertThat(around.getRowsList().stream().map(RecordStoreTest::describe))
                        .isEqualTo(expected.subList(first, Math.min(expected.size(), first + 5)));
            }
        }
        assertThat(audit().records()).isEqualTo(model.size() + 1);
    }

    @Test
    void refusedTransactionChangesNeitherRecordsNorValuables() throws Exception {
        store.execute(new Request.Identify("guest:ann", "ann", 1, 0));
        store.execute(new Request.Identify("guest:bob", "bob", 2, 0));
        Owner name = BOARD.row("name");
        Owner other = BOARD.row("other");
        commit(pay(null, ANN, 9), owned(name, 1, RowChange.INSERT, 5), pay(ANN, name, 2));
        long revision = find("name").getRevision();

        Map<Step, Shortfall> refusals = Map.of(
                write(name, RowChange.INSERT, 0), Shortfall.RECORD_EXISTS,
                write(BOARD.row("none"), RowChange.DELETE, 0), Shortfall.NO_RECORD,
                pay(ANN, BOARD.row("none"), 1), Shortfall.NO_RECORD,
                write(name, RowChange.EXPECT, revision + 1), Shortfall.RECORD_CHANGED,
                write(name, RowChange.DELETE, 0), Shortfall.RECORD_NOT_EMPTY,
                owned(name, 2, RowChange.PUT, 0), Shortfall.NOT_OWNER,
                owned(BOARD.row("none"), 3, RowChange.PUT, 0), Shortfall.NO_CHARACTER,
                write(name, RowChange.ADD_SCORE, Long.MAX_VALUE), Shortfall.SCORE_OVERFLOW,
                pay(ANN, null, 99), Shortfall.NOT_HELD);
        refusals.forEach((step, shortfall) -> assertThat(
                        transact(write(other, RowChange.PUT, 1), pay(ANN, BOB, 1), step))
                .isEqualTo(new Result.Refused(2, shortfall)));

        assertThat(List.of(gold(ANN), gold(BOB), gold(name))).containsExactly(7L, 0L, 2L);
        assertThat(audit().records()).isEqualTo(1);
        commit(
                write(name, RowChange.EXPECT, revision),
                new StoreTransaction.OfAll(name, BOB),
                write(name, RowChange.DELETE, 0));
        assertThat(gold(BOB)).isEqualTo(2);
        List<Long> counts = store.quickRead(session -> session.numbers("SELECT size FROM record_counts"));
        assertThat(counts).isEmpty();
    }

    @Test
    void bestScoreIsKeptAndARepeatedTransactionAddsOnce() throws Exception {
        commit(
                write(BOARD.row("high"), RowChange.PUT_IF_HIGHER, -5),
                write(BOARD.row("high"), RowChange.PUT_IF_HIGHER, -6));
        commit(write(BOARD.row("low"), RowChange.PUT_IF_LOWER, 9), write(BOARD.row("low"), RowChange.PUT_IF_LOWER, 8));
        Request add = transaction("kill", 1, null, write(BOARD.row("sum"), RowChange.ADD_SCORE, 3));
        store.execute(List.of(add, add));
        store.execute(add);

        assertThat(List.of(find("high"), find("low"), find("sum")))
                .extracting(Records.Row::getScore)
                .containsExactly(-5L, 8L, 3L);
    }

    @Test
    void pageOfLargeRowsEndsEarlyAndSaysWhereToGoOn() throws Exception {
        commit(IntStream.range(0, 20)
                .mapToObj(
                        i -> new StoreTransaction.OfRow(BOARD.row("k" + i), 0, RowChange.PUT, i, new byte[4_096], 1, 1))
                .toArray(Step[]::new));

        Records.Page page = store.read(new RecordQuery(BOARD, false, 100, null, null, false));

        assertThat(page.getRowsCount()).isEqualTo(15);
        assertThat(page.getNext()).isEqualTo("15:k15");
    }

    @Test
    void nodesThatWriteAtOnceLoseNoScore() throws Exception {
        List<CompletableFuture<Void>> nodes = new ArrayList<>();
        for (int node = 0; node < 3; node++) {
            Database database = storeRig.open();
            String prefix = "n" + node;
            nodes.add(CompletableFuture.runAsync(
                    () -> IntStream.range(0, 20)
                            .forEach(i -> as(
                                    Result.Committed.class,
                                    database.execute(transaction(
                                            prefix + "-" + i,
                                            1,
                                            null,
                                            write(BOARD.row(prefix + i), RowChange.PUT, i * 100L),
                                            write(BOARD.row("sum" + i % 2), RowChange.ADD_SCORE, 50))))),
                    task -> new Thread(task).start()));
        }
        nodes.forEach(CompletableFuture::join);

        assertThat(find("sum0").getScore() + find("sum1").getScore()).isEqualTo(3_000);
        assertThat(audit().records()).isEqualTo(62);
    }

    @Test
    void readIsAnsweredWhileAWriteIsUnderWay() throws Exception {
        commit(write(BOARD.row("a"), RowChange.PUT, 1));
        try (BatchingStore node = new BatchingStore(store)) {
            CompletableFuture<Result> read = new CompletableFuture<>();
            Result result = store.write(session -> {
                session.update("UPDATE records SET score = 2");
                node.submit(
                        new Request.ReadRecords(new RecordQuery(BOARD, true, 1, null, null, false)), read::complete);
                return read.orTimeout(30, TimeUnit.SECONDS).join();
            });

            assertThat(as(Result.RecordsRead.class, result).page().getRows(0).getScore())
                    .isEqualTo(1);
        }
    }

    @Test
    void accountsRecordsGoWithItAndItsNameIsFreeAgain() throws Exception {
        store.execute(new Request.Identify("guest:ann", "ann", 1, 0));
        store.execute(new Request.Identify("guest:ann", "alt", 3, 0));
        store.execute(new Request.Identify("guest:bob", "bob", 2, 0));
        Owner letter = INBOX.row("letter");
        commit(
                owned(letter, 1, RowChange.INSERT, 0),
                pay(null, letter, 5),
                new StoreTransaction.NewItem(letter, "game.Sword", new byte[1]));
        commit(
                owned(BOARD.row("ann"), 1, RowChange.INSERT, 9),
                owned(BOARD.row("alt"), 3, RowChange.INSERT, 8),
                owned(BOARD.row("bob"), 2, RowChange.INSERT, 1));

        new AccountQueries(store).delete(new AccountQueries.DeletionOrder("guest:ann", "asked", "::1", 9));

        assertThat(find("bob").getRank()).isEqualTo(1);
        assertThat(audit().records()).isEqualTo(1);
        assertThat(audit().stacks().get("gold").burnt()).isEqualTo(5);
        assertThat(transact(owned(letter, 1, RowChange.INSERT, 0)))
                .isEqualTo(new Result.Refused(0, Shortfall.NO_CHARACTER));
        commit(owned(BOARD.row("ann"), 2, RowChange.INSERT, 0));
    }

    @Test
    void checkFindsWrongRanksLostOwnersAndStrandedValuables() throws Exception {
        TableKey table = new TableKey("game.Score", "", 0);
        commit(
                write(table.row("a"), RowChange.PUT, 1),
                write(table.row("b"), RowChange.PUT, 1),
                pay(null, table.row("b"), 1));
        if (kind == StoreRig.Kind.SQLITE) {
            Path copy = folder.resolve("copy");
            Inspection.backUp(storeRig.settings(), copy);
            assertThat(Inspection.check(new StoreRig(kind, copy.toString()).settings())
                            .records())
                    .isEqualTo(2);
        }

        storeRig.tamper("UPDATE records SET score = 2, owner = 7 WHERE id = 'row:game.Score#a'");
        storeRig.tamper("UPDATE records SET id = 'row:game.Score#c' WHERE id = 'row:game.Score#b'");

        assertThat(Inspection.check(storeRig.settings()).problems())
                .containsExactly(
                        "the table game.Score has counts at level 0 that differ from its rows, so its ranks are wrong",
                        "row:game.Score#a is owned by character:7, which does not exist",
                        "row:game.Score#b holds valuables, but does not exist");
    }

    private Records.Row find(String key) throws Exception {
        Records.Page page = store.read(new RecordQuery(BOARD, true, 0, null, key, false));
        assertThat(page.hasFound()).isTrue();
        return page.getFound();
    }

    private static String describe(Records.Row row) {
        return row.getKey() + " " + row.getScore() + " " + row.getRank();
    }

    private static Step write(Owner row, RowChange change, long number) {
        return owned(row, 0, change, number);
    }

    private static Step owned(Owner row, long owner, RowChange change, long number) {
        return new StoreTransaction.OfRow(row, owner, change, number, new byte[0], 1, 1);
    }
}
