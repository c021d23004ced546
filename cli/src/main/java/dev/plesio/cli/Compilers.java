package dev.plesio.cli;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * When there are more JVMs than cores, their optimising compilers would take every core for the first minute. So the
 * nodes and the bots then go without.
 */
final class Compilers {
    /** The option for a JVM that has yet to start. */
    static final String QUICK_ONLY = "-XX:TieredStopAtLevel=1";

    private static final Logger LOG = LoggerFactory.getLogger(Compilers.class);

    private Compilers() {}

    /** Whether this many nodes and their bots should go without. A user who has set a level keeps it. */
    static boolean crowd(int nodes) {
        return nodes + 1 > Runtime.getRuntime().availableProcessors()
                && ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                        .noneMatch(option -> option.startsWith("-XX:TieredStopAtLevel="));
    }

    /** The option cannot be set in a JVM that runs. A compiler directive can, but only from a file. */
    static void stopOptimisingHere() {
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
}
