package dev.plesio.server.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.postgres.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Upgrades, backups and restores, as {@code docs/operating.md} describes them. */
class MaintenanceTest extends OnBothStores {
    private static final StoreTransaction.Step SWORD = new StoreTransaction.NewItem(ANN, "Sword", new byte[] {1});

    @Test
    void storeFromANewerVersionIsRefusedUntouched() throws Exception {
        commit(pay(null, ANN, 7));
        storeRig.close();
        storeRig.tamper("UPDATE flyway_schema_history SET version = '999' WHERE version = '1'");
        // Opening a store that it knows would put this row back.
        storeRig.tamper("DELETE FROM store");
        List<String> before = contents();

        assertThatThrownBy(storeRig::open)
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("newer Plesio", "format 999", "left untouched")
                .hasMessageNotContaining(TestPostgres.PASSWORD);

        assertThat(contents()).isEqualTo(before);
    }

    @Test
    void restoredStoreIsAsItWasAtTheBackupAndCarriesOn() throws Exception {
        byte[] secret = store.secret();
        store.execute(new Request.Identify("ann", "O'Ann 🦉", 1, 0));
        open(ANN, 5);
        store.execute(transaction("before", 1, save(ANN, 5, 1, "before"), pay(null, ANN, 7), SWORD));

        Path backup = backUp();
        store.execute(transaction("after", 1, save(ANN, 5, 2, "after"), pay(null, ANN, 100)));
        restore(backup);

        assertThat(store.secret()).isEqualTo(secret);
        assertThat(store.execute(new Request.ListCharacters("ann")))
                .isEqualTo(new Result.Characters("ann", List.of("O'Ann 🦉")));
        assertThat(store.execute(new Request.Open(ANN, 4, 0))).isEqualTo(new Result.Stale(5));
        assertThat(saved(ANN, 6)).isEqualTo("before");
        assertThat(gold(ANN)).isEqualTo(7);
        assertThat(store.execute(transaction("before", 2, null, SWORD))).isEqualTo(new Result.Repeated());
        assertThat(store.execute(transaction("after", 2, null, SWORD))).isInstanceOf(Result.Committed.class);
        assertThat(inventory(ANN).items())
                .extracting(Inventory.Item::id)
                .hasSize(2)
                .doesNotHaveDuplicates();
        assertThat(audit().transactions()).isEqualTo(2);
    }

    @Test
    void backupInTheMidstOfTradeIsOfOneMoment() throws Exception {
        commit(pay(null, ANN, 1_000_000));
        AtomicBoolean done = new AtomicBoolean();
        // On a thread of its own: the common pool may have only one, and that must see the backup's process end.
        CompletableFuture<Void> trade = CompletableFuture.runAsync(
                () -> {
                    while (!done.get()) {
                        commit(pay(ANN, BOB, 1));
                    }
                },
                task -> new Thread(task).start());
        Path backup;
        try {
            backup = backUp();
        } finally {
            done.set(true);
            trade.join();
        }

        restore(backup);

        assertThat(gold(ANN) + gold(BOB)).isEqualTo(1_000_000);
        assertThat(audit().transactions()).isEqualTo(1 + gold(BOB));
        commit(pay(ANN, BOB, 1));
    }

    private Path backUp() throws Exception {
        Path backup = folder.resolve("monday");
        if (kind == StoreRig.Kind.SQLITE) {
            Inspection.backUp(storeRig.settings(), backup);
        } else {
            TestPostgres.shared()
                    .runClient("pg_dump", storeRig.address(), "--format=custom", "--schema=plesio", "--file=" + backup);
        }
        return backup;
    }

    /** Into a new place, which the test goes on with. */
    private void restore(Path backup) throws Exception {
        storeRig.close();
        storeRig = kind.in(folder);
        if (kind == StoreRig.Kind.SQLITE) {
            assertThat(new ProcessBuilder("cp", "-Rp", backup.toString(), storeRig.address())
                            .start()
                            .waitFor())
                    .isZero();
        } else {
            TestPostgres.shared()
                    .runClient(
                            "pg_restore", storeRig.address(), "--no-owner", "--single-transaction", backup.toString());
        }
        store = storeRig.open();
    }

    /**
     * Every byte of the file, or every definition and row. Only a dump's random key against psql commands is left out.
     */
    private List<String> contents() throws IOException {
        if (kind == StoreRig.Kind.SQLITE) {
            return List.of(HexFormat.of().formatHex(Files.readAllBytes(Path.of(storeRig.address(), "store.db"))));
        }
        return TestPostgres.shared()
                .runClient("pg_dump", storeRig.address())
                .lines()
                .filter(line -> !line.matches("\\\\(un)?restrict .*"))
                .toList();
    }

    @Test
    void databaseWithOtherTablesAndNoRecordOfMigrationsIsRefusedUntouched() throws Exception {
        storeRig.close();
        storeRig.tamper("DROP TABLE flyway_schema_history");
        List<String> before = contents();

        assertThatThrownBy(storeRig::open)
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("tables that are not Plesio's");

        assertThat(contents()).isEqualTo(before);
    }
}
