package dev.plesio.cli.cluster;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How nodes and their bots share a machine that has fewer cores than they have JVMs. */
final class CoreSharing {
    private static final Logger LOG = LoggerFactory.getLogger(CoreSharing.class);

    private static final String COMPILER_LEVEL = "-XX:TieredStopAtLevel=";

    private CoreSharing() {}

    static boolean applies(int nodes) {
        return nodes + 1 > Runtime.getRuntime().availableProcessors();
    }

    /**
     * The prefix that runs a node at a lower priority. Otherwise the bots' one thread gets no more time than each of
     * the nodes' many threads, and its own lag is measured as theirs.
     */
    static List<String> lowerPriority() {
        return Stream.of("/usr/bin/nice", "/bin/nice")
                .filter(file -> Files.isExecutable(Path.of(file)))
                .findFirst()
                .map(nice -> List.of(nice, "-n", "5"))
                .orElse(List.of());
    }

    /**
     * Turns off the optimising compiler in this JVM. The compilation level cannot be changed while a JVM runs, but a
     * compiler directive can be added from a file.
     */
    static void stopOptimisingHere() {
        if (choosesCompiler(ManagementFactory.getRuntimeMXBean().getInputArguments())) {
            return;
        }
        try {
            Path file = Files.createTempFile("plesio-", ".json");
            try {
                Files.writeString(file, "[{match: \"*.*\", c2: {Exclude: true}}]");
                ManagementFactory.getPlatformMBeanServer()
                        .invoke(
                                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                                "compilerDirectivesAdd",
                                new Object[] {new String[] {"\"" + file + "\""}},
                                new String[] {String[].class.getName()});
            } finally {
                Files.delete(file);
            }
        } catch (IOException | JMException e) {
            LOG.info("This JVM keeps its optimising compiler: {}", e.toString());
        }
    }

    private static boolean choosesCompiler(List<String> options) {
        return options.stream().anyMatch(option -> option.startsWith(COMPILER_LEVEL));
    }
}
