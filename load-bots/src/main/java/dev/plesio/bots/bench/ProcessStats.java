package dev.plesio.bots.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a process's CPU time and memory from Linux's {@code /proc}. A process that has ended reads as zero. */
final class ProcessStats {
    private static final int MS_PER_TICK = 10;

    private ProcessStats() {}

    /** The CPU time of all its threads, in user and kernel mode. */
    static long cpuMs(long pid) {
        return read(folderOf(pid).resolve("stat")).map(ProcessStats::cpuMsIn).orElse(0L);
    }

    /** The CPU time of a JVM's JIT compiler threads. */
    static long compilerMs(long pid) {
        try (Stream<Path> threads = Files.list(folderOf(pid).resolve("task"))) {
            return threads.flatMap(thread -> read(thread.resolve("stat")).stream())
                    .filter(stat -> stat.contains(" CompilerThre"))
                    .mapToLong(ProcessStats::cpuMsIn)
                    .sum();
        } catch (IOException ended) {
            return 0;
        }
    }

    /** How long one core has had nothing to do. */
    static long idleMs(int core) {
        return read(Path.of("/proc/stat")).stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith("cpu" + core + " "))
                .map(line -> line.split(" +", -1))
                .mapToLong(fields -> (Long.parseLong(fields[4]) + Long.parseLong(fields[5])) * MS_PER_TICK)
                .sum();
    }

    static long residentBytes(long pid) {
        return status(pid, "VmRSS")
                .map(kib -> Long.parseLong(kib.replace(" kB", "")) << 10)
                .orElse(0L);
    }

    static Optional<String> status(long pid, String key) {
        return read(folderOf(pid).resolve("status")).stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith(key + ":"))
                .map(line -> line.substring(key.length() + 1).strip())
                .findFirst();
    }

    /** The fields are counted from the end of the name, which may hold spaces and brackets. */
    static long cpuMsIn(String stat) {
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) * MS_PER_TICK;
    }

    private static Path folderOf(long pid) {
        return Path.of("/proc", Long.toString(pid));
    }

    private static Optional<String> read(Path file) {
        try {
            return Optional.of(Files.readString(file, StandardCharsets.ISO_8859_1));
        } catch (IOException ended) {
            return Optional.empty();
        }
    }
}
