package dev.plesio.cli.manual;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Generates a section for each command from picocli's model. An option that commands share is described once. */
final class CommandSections {
    /** These come first, so that shared options are described under the command that they belong to. */
    private static final List<String> FIRST = List.of("server", "bots");

    private final StringBuilder page = new StringBuilder();
    private final Map<String, String> commandByRow = new HashMap<>();

    private CommandSections() {}

    static String of(CommandLine root) {
        CommandSections sections = new CommandSections();
        root.getSubcommands().values().stream()
                .sorted(Comparator.comparing(command -> !FIRST.contains(command.getCommandName())))
                .forEach(command -> sections.add(command.getCommandSpec(), "##"));
        return sections.page.toString().stripTrailing() + "\n";
    }

    private void add(CommandSpec command, String heading) {
        paragraph(heading + " " + command.qualifiedName());
        paragraph(String.join(" ", command.usageMessage().description()));
        addFooter(command);
        addArguments(command);
        command.subcommands().values().forEach(sub -> add(sub.getCommandSpec(), heading + "#"));
    }

    /** A footer is any notes, then a line that starts with "Example", and then the examples. */
    private void addFooter(CommandSpec command) {
        List<String> lines = String.format(
                        String.join("%n", command.usageMessage().footer()))
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
        List<String> notes =
                lines.stream().takeWhile(line -> !line.startsWith("Example")).toList();
        paragraph(String.join(" ", notes));
        paragraph(lines.stream()
                .skip(notes.size() + 1L)
                .map(line -> line.substring(2))
                .collect(Collectors.joining("\n", "```sh\n", "\n```")));
    }

    private void addArguments(CommandSpec command) {
        StringBuilder rows = new StringBuilder();
        Map<String, List<String>> sharedByCommand = new LinkedHashMap<>();
        Stream.<ArgSpec>concat(
                        command.positionalParameters().stream(),
                        command.options().stream().filter(option -> !option.hidden() && !option.usageHelp()))
                .forEach(argument -> {
                    String row = GeneratedSections.row(syntaxOf(argument), String.join(" ", argument.description()));
                    String earlier = commandByRow.putIfAbsent(row, command.qualifiedName());
                    if (earlier != null
                            && argument instanceof OptionSpec option
                            && !option.longestName().equals("--json")) {
                        sharedByCommand
                                .computeIfAbsent(earlier, unused -> new ArrayList<>())
                                .add("`" + option.names()[0] + "`");
                    } else {
                        rows.append(row);
                    }
                });
        sharedByCommand.forEach((other, options) -> rows.append(GeneratedSections.row(
                String.join(", ", options), "As for [`" + other + "`](#" + other.replace(' ', '-') + ").")));
        if (!rows.isEmpty()) {
            paragraph((GeneratedSections.header("Argument", "Meaning") + rows).strip());
        }
    }

    private static String syntaxOf(ArgSpec argument) {
        if (!(argument instanceof OptionSpec option)) {
            return "`" + argument.paramLabel() + "`";
        }
        String value = option.arity().max() == 0
                ? ""
                : " " + option.paramLabel() + (option.splitRegex().isEmpty() ? "" : ",…");
        return Stream.of(option.names()).map(name -> "`" + name + value + "`").collect(Collectors.joining(", "))
                + (option.required() ? " (required)" : "");
    }

    private void paragraph(String text) {
        if (!text.isEmpty()) {
            page.append(text).append("\n\n");
        }
    }
}
