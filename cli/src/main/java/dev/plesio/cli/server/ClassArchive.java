package dev.plesio.cli.server;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Makes the class-data archive from which later JVMs start. The launcher names the file. If that is missing or stale, it
 * has the JVM list the classes that it loads, and another process archives those while the node runs.
 */
public final class ClassArchive {
    /**
     * Its arguments are the archive, the class list, and the command that dumps. It outlives a node that stops at once.
     * The archive appears whole or not at all, also after a power cut. The four newest archives are kept.
     */
    private static final String DUMP = """
            archive=$1 list=$2; shift 2
            trap 'rm -f "$list" "$list.tmp"' EXIT; trap exit TERM; trap '' INT HUP
            nice -n 19 "$@" -Xshare:dump "-XX:SharedClassListFile=$list" "-XX:SharedArchiveFile=$list.tmp" &&
              sync "$list.tmp" && mv -f "$list.tmp" "$archive" && cd "${archive%/*}" &&
              ls -t -- *.jsa | tail -n +5 | xargs rm -f
            """;

    private static @Nullable InputStream loadedClasses;

    private ClassArchive() {}

    /** Opens the JVM's list of classes and removes its name, so that no file stays however this process ends. */
    public static void openClassList() {
        String name = System.getProperty("launcher.classes");
        if (name != null) {
            try {
                loadedClasses = Files.newInputStream(Path.of(name));
                Files.delete(Path.of(name));
            } catch (IOException e) {
                logFailure(e);
            }
        }
    }

    public static void update() {
        String archive = System.getProperty("launcher.archive");
        try (InputStream loaded = loadedClasses) {
            if (archive != null && loaded != null) {
                startDump(archive, new String(loaded.readAllBytes(), StandardCharsets.UTF_8));
            } else if (archive != null
                    && !System.getProperty("java.vm.info", "").contains("sharing")) {
                // The JVM has refused it, so the next node makes another.
                Files.deleteIfExists(Path.of(archive));
            }
        } catch (FileAlreadyExistsException e) {
            // Another node is making it.
        } catch (IOException | IllegalArgumentException e) {
            logFailure(e);
        }
    }

    private static void logFailure(Exception e) {
        LoggerFactory.getLogger(ClassArchive.class).info("This node makes no class-data archive: {}", e.toString());
    }

    private static void startDump(String archive, String text) throws IOException {
        // The JVM is still writing the last line. Classes with a source are a game's, which may change.
        List<String> classes = text.substring(0, text.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> !line.contains(" source: "))
                .toList();
        // Of nodes that start together, only one can create this.
        Path list = Files.write(Path.of(archive + ".tmp"), classes, StandardOpenOption.CREATE_NEW);
        List<String> command = new ArrayList<>(List.of("sh", "-c", DUMP, "sh", archive, list.toString()));
        command.addAll(dumpingJvm());
        ProcessBuilder dump =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(Redirect.DISCARD);
        dump.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        dump.start();
    }

    /** A JVM with those of this one's options that an archive must match, and without the pages' folder. */
    private static List<String> dumpingJvm() {
        boolean compressesPointers =
                Boolean.parseBoolean(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                        .getVMOption("UseCompressedOops")
                        .getValue());
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:" + (compressesPointers ? "+" : "-") + "UseCompressedOops"));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.matches("--(enable-native-access|add-).*|-XX:.UseCompactObjectHeaders"))
                .forEach(command::add);
        List<String> jars = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .takeWhile(entry -> entry.endsWith(".jar"))
                .toList();
        command.addAll(List.of("-cp", String.join(File.pathSeparator, jars)));
        return command;
    }
}
