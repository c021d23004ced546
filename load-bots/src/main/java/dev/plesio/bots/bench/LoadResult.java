package dev.plesio.bots.bench;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.bots.bench.load.Observed;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/**
 * The measurements of one server under one load.
 *
 * @param seconds how long it was measured. For a join, that is until the last login had entered.
 * @param serverCores the CPU time of the server's processes, in cores
 * @param stolenCores what other processes, and the host of a virtual machine, took of the server's core
 * @param generatorCores the CPU time of the load
 * @param grownBytes live memory beyond that of a server without players, where that can be known
 */
record LoadResult(
        Workload workload,
        int players,
        double seconds,
        Observed observed,
        double serverCores,
        double stolenCores,
        double generatorCores,
        long residentBytes,
        OptionalDouble grownBytes,
        OptionalDouble longestPauseMs) {

    private static final double MAX_UNSENT_MS = 10_000;
    private static final double MAX_JOIN_S = 10;

    /** The generator has one thread, and its own lag counts as the server's latency. */
    private static final double GENERATOR_FULL_CORES = 0.9;

    private static final double GENERATOR_LATE_SHARE = 0.25;

    /** The errors, which do not include being slow. */
    List<String> faults() {
        List<String> faults = new ArrayList<>();
        if (observed.connected() < players) {
            faults.add(observed.connected() + " of " + players + " players were connected at the end");
        }
        addIfAny(faults, observed.corrections(), "honest moves corrected");
        addIfAny(faults, observed.seen().missing(), "players missing from a view");
        addIfAny(faults, observed.seen().stale(), "stale players in a view");
        return faults;
    }

    /** Whether the server held this load: no errors, and latency within the workload's limit. */
    boolean held() {
        Observed.Seen seen = observed.seen();
        boolean quick = seen.samples() > 0
                && seen.p99Ms() <= workload.latencyLimitMs
                && seen.longestUnsentMs() < MAX_UNSENT_MS
                && (workload != Workload.JOIN || seconds <= MAX_JOIN_S);
        return faults().isEmpty() && (quick || workload == Workload.FLOOR);
    }

    /** Whether the load failed because of the generator rather than the server. */
    boolean isLimitedByGenerator() {
        return !held()
                && (generatorCores >= GENERATOR_FULL_CORES
                        || observed.lateP99Ms() > GENERATOR_LATE_SHARE * workload.latencyLimitMs);
    }

    double cpuMsPerPlayerS() {
        return serverCores * 1_000 / players;
    }

    OptionalDouble liveKbPerPlayer() {
        return grownBytes.stream().map(bytes -> bytes / 1e3 / players).findAny();
    }

    ObjectNode json() {
        Observed.Seen seen = observed.seen();
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("players", players).put("held", held()).put("limited_by_generator", isLimitedByGenerator());
        json.put("duration_s", round(seconds, 10));
        json.put("cpu_ms_per_player_s", round(cpuMsPerPlayerS(), 1_000));
        json.putObject("latency_ms")
                .put("p50", seen.samples() == 0 ? null : (Double) round(seen.p50Ms(), 10))
                .put("p99", seen.samples() == 0 ? null : (Double) round(seen.p99Ms(), 10))
                .put("samples", seen.samples());
        json.put("longest_unsent_ms", Math.round(seen.longestUnsentMs()));
        json.put("down_bytes_per_player_s", Math.round(observed.bytesPerS()));
        put(json, "frames_per_player_s", known(observed.framesPerS()));
        json.put("in_view", round(seen.inView(), 10));
        json.put("rss_mb", Math.round(residentBytes / 1e6));
        put(json, "live_kb_per_player", liveKbPerPlayer());
        put(json, "longest_pause_ms", longestPauseMs);
        json.put("connected", observed.connected()).put("corrections", observed.corrections());
        json.put("missing", seen.missing()).put("stale", seen.stale());
        json.put("stolen_cores", round(stolenCores, 100));
        ObjectNode generator = json.putObject("generator").put("cores", round(generatorCores, 100));
        put(generator, "late_p99_ms", known(observed.lateP99Ms()));
        return json;
    }

    /** One line, for a benchmark that is under way. */
    String line() {
        return String.format(
                Locale.ROOT,
                "%d players: p99 %.0f ms, server %.0f%% of its core, others %.0f%%, generator %.0f%%: %s%s",
                players,
                observed.seen().p99Ms(),
                serverCores * 100,
                stolenCores * 100,
                generatorCores * 100,
                held() ? "held" : isLimitedByGenerator() ? "not held, but the GENERATOR was the limit" : "not held",
                faults().isEmpty() ? "" : " (" + String.join("; ", faults()) + ")");
    }

    static double round(double value, int scale) {
        return Math.rint(value * scale) / scale;
    }

    private static void put(ObjectNode json, String key, OptionalDouble value) {
        value.ifPresentOrElse(known -> json.put(key, round(known, 10)), () -> json.putNull(key));
    }

    private static OptionalDouble known(double value) {
        return Double.isNaN(value) ? OptionalDouble.empty() : OptionalDouble.of(value);
    }

    private static void addIfAny(List<String> faults, long count, String what) {
        if (count > 0) {
            faults.add(what + ": " + count);
        }
    }
}
