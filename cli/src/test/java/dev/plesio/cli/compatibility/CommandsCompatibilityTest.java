package dev.plesio.cli.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.cli.Main;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** The baseline has a command line for each command, each flag and each choice of a flag. They are parsed, not run. */
class CommandsCompatibilityTest {
    private static final Path BASELINE = Path.of(System.getProperty("plesio.root"), "compatibility/commands.txt");

    @Test
    void everyRecordedCommandLineStillParses() throws IOException {
        CommandLine plesio = Main.commandLine();
        if (Boolean.getBoolean("plesio.record")) {
            Files.write(
                    BASELINE, linesOf(plesio.getCommandSpec()).stream().sorted().toList());
        }

        assertThat(Files.readAllLines(BASELINE)).isNotEmpty().allSatisfy(line -> {
            String[] words = Stream.of(line.split(" ", -1)).skip(1).toArray(String[]::new);
            assertThat(problemsOf(plesio, words)).isEmpty();
        });
    }

    /** Beside a request for help, picocli lets unknown words pass, and only lists them. */
    private static List<String> problemsOf(CommandLine plesio, String[] words) {
        try {
            List<String> unknown = new ArrayList<>();
            for (ParseResult parsed = plesio.parseArgs(words); parsed != null; parsed = parsed.subcommand()) {
                unknown.addAll(parsed.unmatched());
            }
            return unknown;
        } catch (CommandLine.ParameterException e) {
            return List.of(e.getMessage());
        }
    }

    private static List<String> linesOf(CommandSpec command) {
        StringBuilder least = new StringBuilder(command.qualifiedName());
        command.args().stream()
                .filter(ArgSpec::required)
                .forEach(arg -> least.append(' ').append(usesOf(arg).get(0)));
        List<String> lines = new ArrayList<>();
        if (command.subcommands().isEmpty()) {
            lines.add(least.toString());
        }
        for (ArgSpec arg : command.args()) {
            String own = " " + usesOf(arg).get(0);
            String others = arg.required() ? least.toString().replace(own, "") : least.toString();
            usesOf(arg).forEach(use -> lines.add(others + " " + use));
        }
        command.subcommands().values().forEach(sub -> lines.addAll(linesOf(sub.getCommandSpec())));
        return lines.stream().distinct().toList();
    }

    private static List<String> usesOf(ArgSpec arg) {
        if (!(arg instanceof OptionSpec option)) {
            return valuesOf(arg);
        }
        List<String> uses = new ArrayList<>();
        for (String name : option.names()) {
            if (option.arity().min() == 0) {
                uses.add(name);
            }
            if (option.arity().max() > 0) {
                List<String> values = valuesOf(option);
                values.forEach(value -> uses.add(name + " " + value));
                if (option.isMultiValue()) {
                    uses.add(name + " " + values.get(0) + " " + name + " " + values.get(0));
                }
            }
        }
        return uses;
    }

    private static List<String> valuesOf(ArgSpec arg) {
        Class<?> type = arg.auxiliaryTypes()[0];
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .map(choice -> choice.toString().toLowerCase(Locale.ROOT))
                    .toList();
        }
        if (arg.typeInfo().isMap()) {
            return List.of("name=value");
        }
        if (type == Duration.class) {
            return List.of("90s");
        }
        if (type == URI.class) {
            return List.of("ws://127.0.0.1:7777/play");
        }
        if (type == double.class || type == Double.class) {
            return List.of("1.5");
        }
        return List.of(type == String.class || type == Path.class ? "text" : "2");
    }
}
