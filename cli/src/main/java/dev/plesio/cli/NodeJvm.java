package dev.plesio.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** How this process starts a node of its own. */
final class NodeJvm {
    private NodeJvm() {}

    /** The command line of {@code plesio server}, for one of this many nodes on this machine. */
    static List<String> serverCommand(int nodes) {
        return serverCommand(Crowding.applies(nodes));
    }

    /** The same, as the launcher would run it on a machine with one core. */
    static List<String> oneCoreServerCommand() {
        List<String> command = serverCommand(false);
        if (command.stream().noneMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
            command.addAll(1, optionsIn("one-core.options"));
        }
        return command;
    }

    private static List<String> serverCommand(boolean crowded) {
        List<String> command = new ArrayList<>(crowded ? Crowding.lowerPriority() : List.of());
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options(ManagementFactory.getRuntimeMXBean().getInputArguments(), crowded));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName(), "server"));
        return command;
    }

    /**
     * This JVM's options, without those that are for its bots.
     *
     * @param crowded whether {@link Crowding} applies
     */
    static List<String> options(List<String> own, boolean crowded) {
        List<String> options = new ArrayList<>(own);
        List<String> forBots = botOptions();
        int start = Collections.indexOfSubList(options, forBots);
        if (start >= 0) {
            options.subList(start, start + forBots.size()).clear();
        }
        if (crowded) {
            options.addAll(Crowding.optionsBesides(options));
        }
        return options;
    }

    static List<String> botOptions() {
        return optionsIn("bots.options");
    }

    private static List<String> optionsIn(String resource) {
        try (InputStream file = Objects.requireNonNull(NodeJvm.class.getResourceAsStream(resource))) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("-"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
