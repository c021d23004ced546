package dev.plesio.bots.bench;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Assigns CPU cores: every server gets the first core that this process may use, and the load generator the others. */
record CoreAssignment(int server, List<Integer> generator) {
    /** Moves this process off the servers' core. What it starts from now on stays off it too, unless it is pinned. */
    static CoreAssignment divide() throws BenchException {
        long pid = ProcessHandle.current().pid();
        CoreAssignment cores = of(ProcessStats.status(pid, "Cpus_allowed_list")
                .orElseThrow(() -> new BenchException("a benchmark needs Linux, to give each server one core")));
        String others = cores.generator.stream().map(String::valueOf).collect(Collectors.joining(","));
        Subprocesses.output(new ProcessBuilder("taskset", "-a", "-p", "-c", others, Long.toString(pid)));
        return cores;
    }

    /** Parses a list of cores such as {@code 0-3,8}. */
    static CoreAssignment of(String allowed) throws BenchException {
        List<Integer> all = Arrays.stream(allowed.split(",", -1))
                .map(range -> range.split("-", -1))
                .flatMapToInt(ends ->
                        IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])))
                .boxed()
                .toList();
        if (all.size() < 2) {
            throw new BenchException("a benchmark needs two cores, one for the server and one for the load");
        }
        return new CoreAssignment(all.get(0), all.subList(1, all.size()));
    }

    List<String> onServerCore(List<String> command) {
        return Stream.concat(Stream.of("taskset", "-c", Integer.toString(server)), command.stream())
                .toList();
    }
}
