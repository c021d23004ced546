package dev.plesio.cli.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.plesio.cli.Main;
import dev.plesio.cli.TestStore;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.Database;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestStore.Kind.class)
class StoreCommandTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Owner ANN = Owner.character(1);
    private static final Owner BOB = Owner.character(2);
    private static final Owner GUILD = Owner.group("guild/O'Owls \uD83E\uDD89\u001b[2J");

    @Parameter
    TestStore.Kind kind;

    @TempDir
    Path folder;

    private TestStore store;

    @BeforeEach
    void choosePlace() {
        store = kind.in(folder);
    }

    @Test
    void checkGivesTheTotals() throws Exception {
        trade();

        TestStore.Run run = store.run("check", "--json");

        assertThat(run.status()).isZero();
        assertThat(run.json()).isEqualTo(JSON.readTree("""
                {"ok": true, "transactions": 4, "records": 0, "problem_count": 0, "problems": [],
                 "stacks": {"gold": {"held": 95, "minted": 100, "burnt": 5}},
                 "items": {"Sword": {"held": 1, "minted": 1, "burnt": 0},
                           "Scroll": {"held": 0, "minted": 1, "burnt": 1}}}"""));
        assertThat(store.run("check").out()).containsPattern("gold +95 +100 +5").contains("explains every balance");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            UPDATE stacks SET count = 31 WHERE owner = 'character:2'  | character:2 holds 31 gold, but the ledger explains 30
            DELETE FROM stacks WHERE owner = 'character:1'            | character:1 holds 0 gold, but the ledger explains 55
            INSERT INTO stacks VALUES ('character:1', 'ore', 1)       | character:1 holds 1 ore, but the ledger explains 0
            UPDATE ledger SET deal = 9 WHERE deal = 1                 | transaction 3 took more gold from character:1 than it held
            UPDATE items SET owner = 'character:2'                    | item 1 is held by character:2, but the ledger gives it to character:1
            DELETE FROM items                                         | item 1 is held by nobody, but the ledger gives it to character:1
            INSERT INTO items SELECT 2, owner, 'Scroll', data FROM items | item 2 is held by character:1, but the ledger gives it to nobody
            UPDATE items SET type = 'Axe'                             | item 1 changed its type from Sword to Axe
            UPDATE ledger SET giver = NULL WHERE item = 1             | transaction 3 minted item 1 again
            DELETE FROM ledger WHERE item = 1 AND deal = 2            | transaction 3 took item 1 from character:2, which did not hold it
            DELETE FROM deals WHERE id = 2                            | transaction 2 has steps, but no key or reason
            DELETE FROM purses WHERE owner = 'character:2'            | character:2 has no row in purses
            """)
    void checkFailsOnAStoreThatWasTamperedWith(String sql, String problem) throws Exception {
        trade();
        store.tamper(sql);

        TestStore.Run run = store.run("check", "--json");

        assertThat(run.status()).isEqualTo(Main.FAILED);
        assertThat(run.json().get("ok").asBoolean()).isFalse();
        assertThat(run.json().get("problems")).anyMatch(found -> found.asText().startsWith(problem));
    }

    @Test
    void checkAddsUpPastALongAndListsOnlyTheFirstProblems() throws Exception {
        try (Database database = store.open()) {
            commit(
                    database,
                    "riches",
                    LongStream.rangeClosed(1, 103)
                            .mapToObj(id ->
                                    new StoreTransaction.OfStack(null, Owner.character(id), "gold", Long.MAX_VALUE))
                            .toArray(StoreTransaction.Step[]::new));
        }
        assertThat(store.run("check", "--json").json().at("/stacks/gold/held").bigIntegerValue())
                .isEqualTo(BigInteger.valueOf(Long.MAX_VALUE).multiply(BigInteger.valueOf(103)));

        store.tamper("UPDATE stacks SET count = count - 1");

        assertThat(store.run("check").out()).contains("and 3 more", "Problems: 103", "does NOT explain");
    }

    @Test
    void ledgerShowsWholeTransactionsAndWhatIsHeld() throws Exception {
        trade();

        assertThat(store.run("ledger", "character:2", "--limit", "1", "--json").json())
                .isEqualTo(JSON.readTree("""
                {"holder": "character:2", "stacks": {"gold": 30}, "items": [], "more": true, "transactions": [
                 {"id": 3, "time": "1970-01-01T00:00:01Z", "reason": "trade", "key": "key of trade", "steps": [
                  {"from": "character:1", "to": "character:2", "name": "gold", "count": 30, "item": null},
                  {"from": "character:2", "to": "character:1", "name": "Sword", "count": 1, "item": 1}]}]}"""));
        assertThat(store.run("ledger", "account:ann", "--limit", "1").out()).isEqualToNormalizingNewlines("""
                For older transactions, add --before 4
                #4  1970-01-01T00:00:01Z  dues
                  10 gold from character:1 to group:guild/O'Owls \uD83E\uDD89?[2J
                  5 gold burnt from character:1
                  item:2 (Scroll) burnt from character:1
                character:1 holds
                  55 gold
                  item:1 (Sword)
                """);
    }

    @Test
    void ledgerGoesBackPageByPage() throws Exception {
        trade();

        JsonNode last =
                store.run("ledger", "character:1", "--limit=3", "--json").json();
        JsonNode first =
                store.run("ledger", "character:1", "--before=2", "--json").json();

        assertThat(last.get("transactions").findValuesAsText("id")).containsExactly("2", "3", "4");
        assertThat(last.get("more").asBoolean()).isTrue();
        assertThat(first.get("transactions").findValuesAsText("id")).containsExactly("1");
        assertThat(first.get("more").asBoolean()).isFalse();
    }

    @Test
    void ledgerFindsGroupsItemsAndCharacters() throws Exception {
        trade();

        assertThat(reasons("group:" + GUILD.name())).containsExactly("dues");
        assertThat(reasons("Item:1")).containsExactly("loot", "trade");
        assertThat(reasons("character:3")).isEmpty();
        assertThat(store.run("ledger", "guest:bob").refusal()).contains("character:2 (Bob), character:3 (Rob)");
        for (String unknown : List.of("character:4", "account:bob", "item:3", "group:x' OR '1'='1")) {
            assertThat(store.run("ledger", unknown).refusal()).contains("knows no " + unknown);
        }
        assertThat(store.run("ledger", "ann").refusal()).contains("account:NAME");
        assertThat(store.run("ledger", "character:ann").refusal()).contains("a number");
        assertThat(store.run("ledger", "item:1", "--limit=0").refusal()).contains("--limit");
    }

    @Test
    void theStoreCanComeFromAFile() throws Exception {
        trade();
        String setting = kind == TestStore.Kind.SQLITE ? "data = plesio-data" : "url = \"" + store.value() + "\"";
        Path file = Files.writeString(folder.resolve("node.conf"), "plesio.store." + setting);

        assertThat(new TestStore("--config", file.toString()).run("check").out())
                .contains("Transactions: 4.");
    }

    @Test
    void noCommandMakesAStore() {
        assertThat(store.run("check").refusal()).contains("there is no store yet");
        assertThat(store.run("ledger", "character:1").refusal()).contains("there is no store yet");
        assertThat(store.run("backup", folder.resolve("copy").toString()).refusal())
                .contains(kind == TestStore.Kind.SQLITE ? "there is no store yet" : "pg_dump");

        assertThat(folder).isEmptyDirectory();
        assertThatThrownBy(() -> store.tamper("DELETE FROM flyway_schema_history"))
                .isInstanceOf(SQLException.class);
    }

    @Test
    void aStoreFromANewerVersionIsRefused() throws Exception {
        trade();
        store.tamper("UPDATE flyway_schema_history SET version = '999' WHERE version = '1'");

        assertThat(store.run("check").refusal()).contains("newer Plesio", "format 999");
        assertThat(store.run("ledger", "character:1").refusal()).contains("newer Plesio");
    }

    private List<String> reasons(String holder) throws Exception {
        return store.run("ledger", holder, "--json").json().findValuesAsText("reason");
    }

    private void trade() throws Exception {
        try (Database database = store.open()) {
            database.execute(new Request.Identify("token:ann", "Ann", 1, 0));
            database.execute(new Request.Identify("guest:bob", "Bob", 2, 0));
            database.execute(new Request.Identify("guest:bob", "Rob", 3, 0));
            commit(database, "wages", new StoreTransaction.OfStack(null, ANN, "gold", 100));
            commit(
                    database,
                    "loot",
                    new StoreTransaction.NewItem(BOB, "Sword", new byte[] {1}),
                    new StoreTransaction.NewItem(ANN, "Scroll", new byte[0]));
            commit(
                    database,
                    "trade",
                    new StoreTransaction.OfStack(ANN, BOB, "gold", 30),
                    new StoreTransaction.OfItem(BOB, ANN, 1));
            commit(
                    database,
                    "dues",
                    new StoreTransaction.OfStack(ANN, GUILD, "gold", 10),
                    new StoreTransaction.OfStack(ANN, null, "gold", 5),
                    new StoreTransaction.OfItem(ANN, null, 2));
        }
    }

    private static void commit(Database database, String reason, StoreTransaction.Step... steps) {
        StoreTransaction transaction = new StoreTransaction("key of " + reason, 1, reason, 1000, List.of(steps));
        assertThat(database.execute(new Request.Transact(transaction, null))).isInstanceOf(Result.Committed.class);
    }
}
