package dev.plesio.cli.cluster;

import dev.plesio.cli.Main;
import dev.plesio.cli.Resources;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Builds the Java command line with which this process starts a node. */
public final class NodeJvm {
    /**
     * A concurrent collector would have no spare core. The default young generation takes 60 to 200 ms on a shared one.
     */
    private static final List<String> CROWDED_COLLECTOR = List.of("-XX:+UseSerialGC", "-Xmn24m");

    private NodeJvm() {}

    /** The command line of {@code plesio server}, for one of this many nodes on this machine. */
    static List<String> serverCommand(int nodes) {
        return serverCommand(CoreSharing.applies(nodes));
    }

    /** The command line that the launcher would use on a machine with one core. */
    public static List<String> oneCoreServerCommand() {
        List<String> command = serverCommand(false);
        if (!choosesCollector(command)) {
            command.addAll(1, optionsIn("one-core.options"));
        }
        return command;
    }

    private static List<String> serverCommand(boolean crowded) {
        List<String> command = new ArrayList<>(crowded ? CoreSharing.lowerPriority() : List.of());
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options(ManagementFactory.getRuntimeMXBean().getInputArguments(), crowded));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName(), "server"));
        return command;
    }

    /**
     * This JVM's options, without those that are for its bots.
     *
     * @param crowded whether {@link CoreSharing} applies
     */
    static List<String> options(List<String> own, boolean crowded) {
        List<String> options = new ArrayList<>(own);
        List<String> forBots = botOptions();
        int start = Collections.indexOfSubList(options, forBots);
        if (start >= 0) {
            options.subList(start, start + forBots.size()).clear();
        }
        List<String> usual = optionsIn("jvm.options");
        // The launcher's options are missing after a plain java -jar.
        if (!options.containsAll(usual)) {
            options.addAll(0, usual);
        }
        if (crowded) {
            // These go first, so that the user's own options override them. But a JVM refuses two collectors.
            options.addAll(0, optionsIn("crowded.options"));
            options.addAll(0, choosesCollector(options) ? List.of() : CROWDED_COLLECTOR);
        }
        return options;
    }

    static List<String> botOptions() {
        return optionsIn("bots.options");
    }

    private static boolean choosesCollector(List<String> options) {
        return options.stream().anyMatch(option -> option.matches("-XX:\\+Use\\w+GC"));
    }

    private static List<String> optionsIn(String resource) {
        return Resources.text(resource)
                .lines()
                .filter(line -> line.startsWith("-"))
                .toList();
    }
}
