package dev.plesio.server.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.server.postgres.TestPostgres;
import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Purse;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Upgrades, backups and restores, as {@code docs/store.md} describes them. */
class UpkeepTest extends OnBothStores {
    private static final Deal.Step SWORD = new Deal.NewItem(ANN, "Sword", new byte[] {1});

    @Test
    void storeFromANewerVersionIsRefusedUntouched() throws Exception {
        commit(pay(null, ANN, 7));
        site.close();
        site.tamper("UPDATE flyway_schema_history SET version = '999' WHERE version = '1'");
        // Opening a store that it knows would put this row back.
        site.tamper("DELETE FROM store");
        List<String> before = contents();

        assertThatThrownBy(site::open)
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
        store.execute(deal("before", 1, save(ANN, 5, 1, "before"), pay(null, ANN, 7), SWORD));

        Path backup = backUp();
        store.execute(deal("after", 1, save(ANN, 5, 2, "after"), pay(null, ANN, 100)));
        restore(backup);

        assertThat(store.secret()).isEqualTo(secret);
        assertThat(store.execute(new Request.ListCharacters("ann")))
                .isEqualTo(new Result.Characters(List.of("O'Ann 🦉")));
        assertThat(store.execute(new Request.Open(ANN, 4, 0))).isEqualTo(new Result.Stale(5));
        assertThat(saved(ANN, 6)).isEqualTo("before");
        assertThat(gold(ANN)).isEqualTo(7);
        assertThat(store.execute(deal("before", 2, null, SWORD))).isEqualTo(new Result.Repeated());
        assertThat(store.execute(deal("after", 2, null, SWORD))).isInstanceOf(Result.Committed.class);
        assertThat(purse(ANN).items()).extracting(Purse.Item::id).hasSize(2).doesNotHaveDuplicates();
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
        if (kind == Site.Kind.SQLITE) {
            Inspection.backUp(site.settings(), backup);
        } else {
            TestPostgres.shared()
                    .runClient("pg_dump", site.address(), "--format=custom", "--schema=plesio", "--file=" + backup);
        }
        return backup;
    }

    /** Into a new place, which the test goes on with. */
    private void restore(Path backup) throws Exception {
        site.close();
        site = kind.in(folder);
        if (kind == Site.Kind.SQLITE) {
            assertThat(new ProcessBuilder("cp", "-Rp", backup.toString(), site.address())
                            .start()
                            .waitFor())
                    .isZero();
        } else {
            TestPostgres.shared()
                    .runClient("pg_restore", site.address(), "--no-owner", "--single-transaction", backup.toString());
        }
        store = site.open();
    }

    /** Every byte of the file, or every definition and row. Only a dump's random key against psql commands is left out. */
    private List<String> contents() throws IOException {
        if (kind == Site.Kind.SQLITE) {
            return List.of(HexFormat.of().formatHex(Files.readAllBytes(Path.of(site.address(), "store.db"))));
        }
        return TestPostgres.shared()
                .runClient("pg_dump", site.address())
                .lines()
                .filter(line -> !line.matches("\\\\(un)?restrict .*"))
                .toList();
    }
}
