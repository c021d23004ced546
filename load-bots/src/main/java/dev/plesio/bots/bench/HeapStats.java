package dev.plesio.bots.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The memory use and garbage-collection pauses of some JVMs, from their logs and from {@code jcmd}. */
final class HeapStats {
    private static final Pattern PAUSE = Pattern.compile("Pause .* (\\d+[.,]\\d+)ms$", Pattern.MULTILINE);
    private static final Pattern LIVE_BYTES = Pattern.compile("^Total +\\d+ +(\\d+)$", Pattern.MULTILINE);
    private static final Pattern BUFFER_KIB = Pattern.compile("Other \\(reserved=\\d+KB, committed=(\\d+)KB");

    private final Path folder;
    private final List<Long> pids;
    private final long emptyBytes;
    private final List<Integer> logged = new ArrayList<>();

    /** The JVMs must have been given {@link #jvmOptions}, and have no players yet. */
    HeapStats(Path folder, List<Long> pids) throws BenchException {
        this.folder = folder;
        this.pids = List.copyOf(pids);
        this.emptyBytes = liveBytes();
    }

    /** The serial collector otherwise leaves up to 5% of the heap uncompacted, which would count as live. */
    static List<String> jvmOptions(Path folder) {
        return List.of(
                "-Xlog:gc:file=\"" + folder.resolve("gc-%p.log") + "\"",
                "-XX:NativeMemoryTracking=summary",
                "-XX:MarkSweepAlwaysCompactCount=1");
    }

    void forgetPauses() throws BenchException {
        logged.clear();
        for (long pid : pids) {
            logged.add(logOf(pid).length());
        }
    }

    /** The longest pause since {@link #forgetPauses}, or zero if there was none. */
    double longestPauseMs() throws BenchException {
        double longestMs = 0;
        for (int i = 0; i < pids.size(); i++) {
            longestMs = Math.max(longestMs, longestPauseMsIn(logOf(pids.get(i)).substring(logged.get(i))));
        }
        return longestMs;
    }

    /** The growth of live objects and native buffers since there were no players. It forces a full collection. */
    long grownBytes() throws BenchException {
        return liveBytes() - emptyBytes;
    }

    static double longestPauseMsIn(String log) {
        return PAUSE.matcher(log)
                .results()
                .mapToDouble(pause -> Double.parseDouble(pause.group(1).replace(',', '.')))
                .max()
                .orElse(0);
    }

    private long liveBytes() throws BenchException {
        long bytes = 0;
        for (long pid : pids) {
            bytes += ask(pid, "GC.class_histogram", LIVE_BYTES) + (ask(pid, "VM.native_memory", BUFFER_KIB) << 10);
        }
        return bytes;
    }

    private static long ask(long pid, String command, Pattern figure) throws BenchException {
        Matcher answer = figure.matcher(
                Subprocesses.output(new ProcessBuilder(Subprocesses.ofJdk("jcmd"), Long.toString(pid), command)));
        if (!answer.find()) {
            throw new BenchException("this JVM's answer to jcmd " + command + " lacks " + figure);
        }
        return Long.parseLong(answer.group(1));
    }

    private String logOf(long pid) throws BenchException {
        try {
            return Files.readString(folder.resolve("gc-" + pid + ".log"));
        } catch (IOException e) {
            throw new BenchException("cannot read a node's log of collections: " + e.getMessage(), e);
        }
    }
}
