package dev.plesio.cli.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.plesio.cli.Main;
import dev.plesio.cli.TestStore;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/**
 * The keys that commands print with {@code --json}. Those of the commands that start nodes or bots are checked where a
 * test runs them anyway: in {@code ProcessesTest} and {@code BotsCommandTest}.
 */
class JsonCompatibilityTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    Path folder;

    @Test
    @DisabledIfSystemProperty(named = "plesio.record", matches = "true", disabledReason = "the files are being written")
    void everyCommandThatPrintsJsonHasABaseline() {
        assertThat(printersUnder(Main.commandLine()))
                .contains("chaos", "store check")
                .allSatisfy(command -> assertThat(Baseline.FOLDER.resolve(Baseline.fileOf(command)))
                        .as("call Baseline.checkKeys in a test of the command, and record")
                        .exists());
    }

    @Test
    void mapKeepsItsKeys() throws IOException {
        Path grid = Files.writeString(folder.resolve("hall.map"), "type octile\nheight 1\nwidth 3\nmap\n..@\n");

        Baseline.checkKeys("map", run("map"), run("map", grid.toString(), "--blocked", "--route=0,0:1,0"));
    }

    @Test
    void labKeepsItsKeys() throws IOException {
        Path trace = Files.writeString(folder.resolve("corner.csv"), "t,id,x,y\n0,a,0,0\n1,a,1,0\n2,a,2,0\n3,a,2,1\n");

        Baseline.checkKeys("lab", run("lab", "--trace", trace.toString()));
    }

    @Test
    void tokenKeepsItsKeys() throws IOException {
        Baseline.checkKeys("token", run("token", "ann", "--set=login.key=" + "k".repeat(32)));
    }

    @Test
    void storeCommandsKeepTheirKeys() throws Exception {
        TestStore store = TestStore.Kind.SQLITE.in(folder);
        Owner ann = Owner.character(1);
        List<StoreTransaction.Step> steps = List.of(
                new StoreTransaction.OfStack(null, ann, "gold", 7),
                new StoreTransaction.OfStack(ann, Owner.character(2), "gold", 1),
                new StoreTransaction.NewItem(ann, "Sword", new byte[] {1}));
        try (Database database = store.open()) {
            database.execute(new Request.Transact(new StoreTransaction("key", 1, "wages", 0, steps), null));
        }

        Baseline.checkKeys("store check", store.run("check", "--json").json());
        Baseline.checkKeys(
                "store ledger",
                store.run("ledger", "character:1", "--json").json(),
                store.run("ledger", "item:1", "--json").json());
        Baseline.checkKeys(
                "store backup",
                store.run("backup", folder.resolve("copy").toString(), "--json").json());
    }

    /** What was recorded is {'a': 1, 'b': null, 'list': [{'id': 'x'}], 'counters': {'hits': 1}}. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            new key          | {'a': 2, 'b': 3, 'c': 4, 'list': [{'id': 'y', 'd': 5}], 'counters': {}} |
            without a sample | {'a': null, 'b': null, 'list': [{'id': 'y'}], 'counters': {}}           |
            renamed key      | {'aa': 1, 'b': null, 'list': [{'id': 'x'}], 'counters': {}}             | .a number
            other type       | {'a': '1', 'b': null, 'list': [{'id': 'x'}], 'counters': {}}            | .a number
            lost null        | {'a': 1, 'list': [{'id': 'x'}], 'counters': {}}                         | .b null
            lost in a list   | {'a': 1, 'b': null, 'list': [{}], 'counters': {}}                       | .list[].id string
            """)
    void checkTellsBreaksFromAdditions(String change, String output, String lost) throws IOException {
        List<String> recorded = keysOf("{'a': 1, 'b': null, 'list': [{'id': 'x'}], 'counters': {'hits': 1}}");

        assertThat(Baseline.lost(recorded, keysOf(output)))
                .isEqualTo(Stream.ofNullable(lost).toList());
    }

    private static List<String> keysOf(String json) throws IOException {
        return List.copyOf(Baseline.keysOf("", JSON.readTree(json.replace('\'', '"'))));
    }

    private static JsonNode run(String... words) throws IOException {
        TestStore.Run run = TestStore.plesio(
                Stream.concat(Stream.of(words), Stream.of("--json")).toList());
        assertThat(run.status()).as(run.err()).isZero();
        return JSON.readTree(run.out());
    }

    private static Stream<String> printersUnder(CommandLine command) {
        return Stream.concat(
                Stream.of(command.getCommandSpec())
                        .filter(spec -> spec.findOption("--json") != null)
                        .map(spec -> spec.qualifiedName().replace("plesio ", "")),
                command.getSubcommands().values().stream().flatMap(JsonCompatibilityTest::printersUnder));
    }
}
