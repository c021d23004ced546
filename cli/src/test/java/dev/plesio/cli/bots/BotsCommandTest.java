package dev.plesio.cli.bots;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.plesio.bots.BotRun;
import dev.plesio.bots.Plan;
import dev.plesio.cli.Main;
import dev.plesio.cli.compatibility.Baseline;
import dev.plesio.server.settings.network.Endpoint;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class BotsCommandTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final CommandLine plesio =
            Main.commandLine().setOut(new PrintWriter(out)).setErr(new PrintWriter(err));

    /** Holds a port without listening on it, so that nobody else can be there. */
    private final Socket deadEnd = new Socket();

    private String url;

    @BeforeEach
    void holdPort() throws IOException {
        deadEnd.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0));
        url = "ws://127.0.0.1:" + deadEnd.getLocalPort() + "/play";
    }

    @AfterEach
    void releasePort() throws IOException {
        deadEnd.close();
    }

    @Test
    void absentServerFailsWithAReportLongBeforeTheRampIsOver() throws IOException {
        int status = plesio.execute("bots", "--url", url, "--count", "3", "--ramp", "24h", "--json");

        JsonNode report = new ObjectMapper().readTree(out.toString());
        assertThat(status).isEqualTo(Main.FAILED);
        assertThat(report.get("bots").asInt()).isEqualTo(3);
        assertThat(report.get("connected").asInt(-1)).isZero();
        assertThat(report.at("/failures/0").asText()).contains("cannot connect to " + url);
        Baseline.checkKeys("bots", report);
    }

    @Test
    void runThatFailsStillWritesItsPage(@TempDir Path folder) {
        Path page = folder.resolve("run.html");

        int status = plesio.execute("bots", "--url", url, "--count", "1", "--report", page.toString());

        assertThat(status).isEqualTo(Main.FAILED);
        assertThat(page).content().contains("<strong>Failed</strong>", "cannot connect to " + url, "No samples");
    }

    @Test
    void refusedRunWritesNoPageAndKeepsAnOldOne(@TempDir Path folder) throws IOException {
        Path old = Files.writeString(folder.resolve("old.html"), "yesterday");
        Path fresh = folder.resolve("new.html");

        plesio.execute("bots", "--url", url, "--count", "0", "--report", old.toString());
        plesio.execute("bots", "--url", url, "--count", "0", "--report", fresh.toString());

        assertThat(old).hasContent("yesterday");
        assertThat(fresh).doesNotExist();
    }

    @Test
    void demoRefusesAnUnwritablePageBeforeItStartsANode() {
        assertThat(plesio.execute("demo", "--duration", "1s", "--report", "no-such-folder/run.html"))
                .isEqualTo(Main.BAD_INPUT);
        assertThat(err.toString()).contains("cannot write --report").doesNotContain("Starting");
    }

    @Test
    void withoutUrlBotsGoWhereTheSettingsSayThoughNoServerCouldStartOnThem(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("open.conf"), "plesio { gateway.host = 0.0.0.0, admin.host = 0.0.0.0 }");
        String port = "gateway.port=" + deadEnd.getLocalPort();

        int status =
                plesio.execute("bots", "--config", file.toString(), "--set", port, "--game", "none", "--count", "1");

        assertThat(status).isEqualTo(Main.FAILED);
        assertThat(out.toString()).contains("cannot connect to " + url);
    }

    @ParameterizedTest
    @CsvSource({"0.0.0.0,127.0.0.1", "::,[::1]", "fd00::7,[fd00::7]", "10.0.0.7,10.0.0.7", "play.example,play.example"})
    void onlyAWildcardHostBecomesLoopback(String host, String inUrl) {
        assertThat(BotsCommand.playUrl("ws", new Endpoint(host, 9))).hasToString("ws://" + inUrl + ":9/play");
    }

    @Test
    void gatewayThatNamesNoAddressIsRefused() {
        assertThatThrownBy(() -> BotsCommand.playUrl("ws", new Endpoint("127.0.0.1", 0)))
                .hasMessageContaining("gateway.port");
        assertThatThrownBy(() -> BotsCommand.playUrl("ws", new Endpoint("a b", 9)))
                .hasMessageContaining("gateway.host");
    }

    @Test
    void commandCanAddToTheReportAndCleansUpAfterItIsPrinted() {
        Plan plan = Plan.builder().urls(List.of(URI.create(url))).count(1).build();
        List<String> printedByCleanUp = new ArrayList<>();

        new BotConsole(plesio, false, Optional.empty())
                .run(
                        () -> BotRun.start(plan),
                        report -> report.with("nodes", 3),
                        () -> printedByCleanUp.add(out.toString()));

        assertThat(printedByCleanUp).singleElement().asString().containsPattern("nodes +3");
    }

    @ParameterizedTest
    @CsvSource({
        "--count,0,Ask for 1 to 20000",
        "--count,2000000,Ask for 1 to 20000",
        "--duration,0s,--duration must be more than 0",
        "--duration,30,is not a duration",
        "--ramp,100h,--ramp must be",
        "--latency,-1,--latency -1 is out of range",
        "--jitter,99999,--jitter 99999 is out of range",
        "--latency,99999ms,--latency 99999 is out of range",
        "--jitter,99s,--jitter 99000 is out of range",
        "--behaviour,dance,--behaviour",
        "--name-prefix,' ',--name-prefix must have",
        "--cheat,burrow,--cheat",
        "--churn,0s,--churn must be more than 0",
        "--sync,psychic,--sync",
        "--block-udp,--json,--block-udp needs --sync mesh",
        "--trace,no-such-trace.csv,no-such-trace.csv",
        "--report,no-such-folder/run.html,its folder does not exist",
        "--report,.,it is a folder",
        "--game,chess,there is no game",
        "--config,no-such.conf,no-such.conf",
        "--set,world.max-sped=8,there is no setting world.max-sped",
        "--set,world.max-speed=fast,world.max-speed must be",
        "--set,login.guests=maybe,login.guests must be",
        "--url,127.0.0.1:27999,Did you mean ws://127.0.0.1:27999/play?",
        "--url,localhost:27999/play,Did you mean ws://localhost:27999/play?",
        "--ca,no-such-ca.pem,does not exist",
        "--ca,pom.xml,holds no certificate",
        "--url,ftp://host.invalid,is not a ws:// or wss:// address"
    })
    void badInputIsRefusedByName(String option, String value, String message) {
        assertThat(plesio.execute("bots", "--url", url, option, value)).isEqualTo(Main.BAD_INPUT);
        assertThat(err.toString()).contains(message).doesNotContain("\tat ");
        assertThat(out.toString()).isEmpty();
    }
}
