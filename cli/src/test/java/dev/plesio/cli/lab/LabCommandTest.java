package dev.plesio.cli.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.plesio.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class LabCommandTest {
    private static final String ROWS =
            "t,id,x,y\n0,<b>ann,0,0\n1,<b>ann,1,0\n2,<b>ann,2,0\n3,<b>ann,2,1\n4,<b>ann,2,2\n";

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final CommandLine plesio =
            Main.commandLine().setOut(new PrintWriter(out)).setErr(new PrintWriter(err));

    @TempDir
    Path folder;

    private String trace;

    @BeforeEach
    void writeTrace() throws IOException {
        trace = Files.writeString(folder.resolve("corner.csv"), ROWS).toString();
    }

    @Test
    void jsonIsOneObjectBesideThePage() throws IOException {
        Path page = folder.resolve("lab.html");

        int status = plesio.execute("lab", "--trace", trace, "--json", "--report", page.toString());

        JsonNode json = new ObjectMapper()
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(out.toString());
        assertThat(status).isZero();
        assertThat(json.get("movers").asInt()).isEqualTo(1);
        assertThat(json.get("updates_per_mover_s").asDouble()).isEqualTo(0.75);
        assertThat(json.at("/error_m/p50").asDouble(-1)).isZero();
        assertThat(json.at("/error_m/p99").asDouble(-1)).isZero();
        assertThat(page).content().contains("corner.csv", "Mover &lt;b&gt;ann").doesNotContain("<b>");
    }

    @Test
    void textNamesWhatWasChosen() {
        plesio.execute(
                "lab",
                "--trace",
                trace,
                "--model=static",
                "--threshold=0.5",
                "--smoother=cubic",
                "--latency=70",
                "--jitter=9");

        assertThat(out.toString())
                .contains("Model static, threshold 0.5 m, smoother cubic, latency 70 ms, jitter 9 ms")
                .contains("second: 1.250", "cubic (chosen)");
    }

    @Test
    void pageMayNotReplaceTheTrace() {
        assertThat(plesio.execute("lab", "--trace", trace, "--report", trace)).isEqualTo(Main.BAD_INPUT);
        assertThat(Path.of(trace)).hasContent(ROWS);
    }

    @ParameterizedTest
    @CsvSource({"lab,--trace", "lab --trace=no-such.csv,no-such.csv"})
    void traceIsNeeded(String line, String message) {
        assertThat(plesio.execute(line.split(" ", -1))).isEqualTo(Main.BAD_INPUT);
        assertThat(err.toString()).contains(message);
    }

    @ParameterizedTest
    @CsvSource({
        "--model,xyz,--model",
        "--smoother,spline,--smoother",
        "--threshold,0,--threshold 0.0 is out of range",
        "--threshold,NaN,--threshold NaN is out of range",
        "--latency,-1,--latency -1 is out of range",
        "--jitter,99999,--jitter 99999 is out of range",
        "--report,no-such-folder/lab.html,its folder does not exist"
    })
    void badInputIsRefusedByName(String option, String value, String message) {
        assertThat(plesio.execute("lab", "--trace", trace, option, value)).isEqualTo(Main.BAD_INPUT);
        assertThat(err.toString()).contains(message).doesNotContain("\tat ");
        assertThat(out.toString()).isEmpty();
    }
}
