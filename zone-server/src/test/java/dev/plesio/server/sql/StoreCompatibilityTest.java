package dev.plesio.server.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.saves.v1.Saves;
import dev.plesio.server.sql.accounts.AccountQueries;
import dev.plesio.server.sql.accounts.CommandLog;
import dev.plesio.server.sql.inventory.LedgerHistory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A recorded store of each format opens whole. Recording replaces only that of the current format. */
class StoreCompatibilityTest extends OnBothStores {
    private static final Path BASELINES = Path.of(System.getProperty("plesio.root"), "compatibility");
    private static final Owner CRYPT = new Owner("zone:-1,2@crypt/a");
    private static final byte[] SECRET = "thirty-two bytes, and no secret.".getBytes(StandardCharsets.UTF_8);
    private static final byte[] SWORD = {0, -1, '\''};
    private static final long RICHES = 5_000_000_000L;
    private static final AccountQueries.Ban BAN = new AccountQueries.Ban("guest:bob", "it's rude", 3_000);
    private static final CommandLog.Outcome COMMAND =
            new CommandLog.Outcome("refund-1", "game.Refund", "{\"gold\":1}", 4_000, "::1", null, "{}");

    private static final String POSE = "pose { x: 1.5 y: -2 z: 3 roll: 0.1 pitch: 0.2 yaw: 0.3 }";
    private static final String STATE = """
            state {
              kind: "game.Thing" fields: "\\010\\132" version: 3 oldest_compatible: 2
              timers { due_ms: 9000 type: "game.Wake" message: "\\010\\001" }
            }""";
    private static final Message CHARACTER = parse(Saves.Character.class, POSE + STATE + """
            map: "crypt" instance: "a" amended: 4 online_ms: 2000
            amendments { number: 5 kind: "game.Thing" fields: "\\020\\001" attempt: 77 }""");
    private static final Message GROUP = parse(Saves.Group.class, STATE + "members: [1, 2]");
    private static final Message ZONE = parse(Saves.Zone.class, """
            npcs { id: 9 %s %s exclusive: true listed: 1 }
            doors { x: -3 y: 4 width: 1 height: 2 blocked: true }
            first_starts: "dens\"""".formatted(POSE, STATE));

    static IntStream formats() {
        return IntStream.rangeClosed(1, SchemaVersion.CURRENT);
    }

    @ParameterizedTest
    @MethodSource("formats")
    void recordedStoreOpensWholeAndPlayGoesOn(int format) throws Exception {
        Path dump = BASELINES.resolve("store-" + format + "." + kind.name().toLowerCase(Locale.ROOT) + ".sql");
        if (format == SchemaVersion.CURRENT && Boolean.getBoolean("plesio.record")) {
            fill();
            Files.writeString(dump, Dumps.of(kind, storeRig));
        }
        List<Long> migrations = checksumsOfMigrations();

        storeRig.close();
        storeRig = kind.in(folder);
        Dumps.restore(kind, storeRig, dump);
        store = storeRig.open();

        assertThat(checksumsOfMigrations())
                .as("the checksums of the migrations, which are never edited once released")
                .isEqualTo(migrations);
        assertThat(store.secret()).isEqualTo(SECRET);
        assertAccounts();
        assertSaves();
        assertInventory();
        assertLedger();
        assertNewTransactionsFollowTheOld();
    }

    private void fill() throws Exception {
        storeRig.tamper("DELETE FROM store");
        store.write(session -> session.update("INSERT INTO store (id, secret) VALUES (1, ?)", (Object) SECRET));
        store.execute(new Request.Identify("token:ann", "Éa🦉", 1, 100));
        store.execute(new Request.Identify("guest:bob", "bob", 2, 200));
        store.execute(new Request.Identify("token:ann", "Alt", 3, 300));
        write(ANN, CHARACTER);
        write(GUILD, GROUP, 1L, 2L);
        write(CRYPT, ZONE);
        StoreTransaction.Step sword = new StoreTransaction.NewItem(ANN, "game.Sword", SWORD);
        store.execute(transaction("loot", 1, null, pay(null, ANN, RICHES + 30), sword, sword));
        store.execute(transaction(
                "dues", 1, null, pay(ANN, GUILD, 20), pay(ANN, null, 10), new StoreTransaction.OfItem(ANN, GUILD, 2)));
        store.execute(transaction("debt", 1, null, pay(BOB, null, 1)));
        new CommandLog(store)
                .record(
                        COMMAND,
                        transaction("refund", 1, null, pay(null, BOB, 1)).transaction(),
                        Result::toString);
        new AccountQueries(store).ban(BAN);
    }

    private void write(Owner owner, Message save, Long... members) {
        open(owner, 7);
        store.execute(new Request.Save(owner, 7, 1, save.toByteArray(), 0, List.of(members), 0, 2_000));
    }

    private void assertAccounts() throws Exception {
        AccountQueries accountQueries = new AccountQueries(store);
        assertThat(store.execute(new Request.ListCharacters("token:ann")))
                .isEqualTo(new Result.Characters("token:ann", List.of("Éa🦉", "Alt")));
        assertThat(accountQueries.character(1))
                .contains(new AccountQueries.Listing(1, "Éa🦉", "account:ann", 100, null));
        assertThat(store.execute(new Request.Identify("token:ann", "Alt", 99, 0)))
                .isEqualTo(new Result.Identified(3));
        assertThat(accountQueries.bans("", 9)).containsExactly(BAN);
        assertThat(store.execute(new Request.Identify("guest:bob", "bob", 99, 0)))
                .isEqualTo(new Result.Banned(BAN.reason()));
        assertThat(new CommandLog(store).recent(9)).containsExactly(COMMAND);
    }

    private void assertSaves() throws Exception {
        assertThat(store.execute(new Request.Open(ANN, 6, 0))).isEqualTo(new Result.Stale(7));
        assertThat(Saves.Character.parseFrom(open(ANN, 8).data())).isEqualTo(CHARACTER);
        assertThat(Saves.Group.parseFrom(open(GUILD, 8).data())).isEqualTo(GROUP);
        assertThat(Saves.Zone.parseFrom(open(CRYPT, 8).data())).isEqualTo(ZONE);
        assertThat(open(BOB, 8).groups()).containsExactly(GUILD);
    }

    private void assertInventory() {
        assertThat(List.of(gold(ANN), gold(GUILD), gold(BOB))).containsExactly(RICHES, 20L, 1L);
        assertThat(inventory(ANN).version()).isEqualTo(2);
        assertThat(inventory(ANN).items())
                .extracting(Inventory.Item::id, Inventory.Item::type, Inventory.Item::data)
                .containsExactly(tuple(1L, "game.Sword", SWORD));
        assertThat(inventory(GUILD).items()).extracting(Inventory.Item::id).containsExactly(2L);
    }

    private void assertLedger() throws Exception {
        List<LedgerHistory.Step> dues = List.of(
                new LedgerHistory.Step("character:1", "group:guild/Owls", "gold", 20, null),
                new LedgerHistory.Step("character:1", null, "gold", 10, null),
                new LedgerHistory.Step("character:1", "group:guild/Owls", "game.Sword", 1, 2L));
        assertThat(new AccountQueries(store).history(1, Long.MAX_VALUE, 9).transactions())
                .hasSize(2)
                .endsWith(new LedgerHistory.Transaction(2, Instant.ofEpochMilli(1_000), "for dues", "dues", dues));
    }

    private void assertNewTransactionsFollowTheOld() throws Exception {
        assertThat(store.execute(transaction("loot", 2, null, pay(null, ANN, 1))))
                .isEqualTo(new Result.Repeated());
        assertThat(store.execute(transaction("debt", 1, null, pay(BOB, null, 1))))
                .isEqualTo(new Result.Refused(0, Result.Shortfall.NOT_HELD));
        commit(new StoreTransaction.NewItem(ANN, "game.Sword", SWORD));
        assertThat(inventory(ANN).items()).extracting(Inventory.Item::id).containsExactly(1L, 3L);
        assertThat(audit().transactions()).isEqualTo(4);
    }

    private List<Long> checksumsOfMigrations() throws StoreException {
        return store.quickRead(session -> session.numbers(
                "SELECT checksum FROM flyway_schema_history WHERE version IS NOT NULL ORDER BY installed_rank"));
    }

    private static Message parse(Class<? extends Message> type, String text) {
        try {
            return TextFormat.parse(text, type);
        } catch (TextFormat.ParseException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
