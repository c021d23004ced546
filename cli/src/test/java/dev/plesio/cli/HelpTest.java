package dev.plesio.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpTest {
    static Stream<String> commands() {
        return namesUnder("", Main.commandLine());
    }

    private static Stream<String> namesUnder(String name, CommandLine command) {
        return Stream.concat(
                Stream.of(name),
                command.getSubcommands().entrySet().stream()
                        .flatMap(sub -> namesUnder((name + " " + sub.getKey()).strip(), sub.getValue())));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void helpHasAnExampleThatParses(String command) {
        StringWriter help = new StringWriter();

        int status = Main.commandLine().setOut(new PrintWriter(help)).execute(words(command + " --help"));

        assertThat(status).isZero();
        assertThat(help.toString()).contains("Example");
        List<String> examples = help.toString()
                .replaceAll("\\\\\\R", "")
                .lines()
                .filter(line -> line.startsWith("  plesio " + command))
                .map(line -> line.substring("  plesio ".length()))
                .toList();
        assertThat(examples)
                .isNotEmpty()
                .allSatisfy(example -> assertThatCode(() -> Main.commandLine().parseArgs(words(example)))
                        .doesNotThrowAnyException());
    }

    @Test
    void versionIsThatOfTheNpmPackageToo() throws IOException {
        StringWriter out = new StringWriter();
        File npm = new File(System.getProperty("plesio.root"), "web/client/package.json");

        int status = Main.commandLine().setOut(new PrintWriter(out)).execute("--version");

        assertThat(status).isZero();
        assertThat(out.toString().strip())
                .isEqualTo("plesio "
                        + new ObjectMapper().readTree(npm).path("version").asText());
    }

    private static String[] words(String line) {
        return line.replace("'", "").strip().split(" +", -1);
    }
}
