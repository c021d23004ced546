package dev.plesio.bots.bench;

import java.time.Duration;
import java.util.List;

/**
 * The options of a benchmark.
 *
 * @param players the loads, or none to search for the capacity
 * @param warmUp the longest that one process may take to compile its code
 * @param duration how long each load is measured
 */
public record BenchPlan(Workload workload, List<Integer> players, boolean peer, Duration warmUp, Duration duration) {
    static final int MIN_PLAYERS = 10;

    /** A node's default limit. */
    static final int MAX_PLAYERS = 10_000;

    private static final int MAX_LOADS = 20;
    private static final int DEFAULT_PLAYERS = 3_000;
    private static final Duration MAX_TIME = Duration.ofHours(1);

    void check() throws BenchException {
        int least = workload == Workload.SCALE || workload == Workload.JOIN ? 10 * MIN_PLAYERS : MIN_PLAYERS;
        int most = workload == Workload.JOIN ? MAX_PLAYERS * 3 / 4 : MAX_PLAYERS;
        for (int count : players) {
            if (count < least || count > most) {
                throw new BenchException("--players must be from " + least + " to " + most + ", not " + count);
            }
        }
        int loads = workload == Workload.SCALE ? 1 : MAX_LOADS;
        if (players.size() > loads) {
            throw new BenchException("--players has " + players.size() + " loads, and this takes at most " + loads);
        }
        if (duration.toSeconds() < 1 || duration.compareTo(MAX_TIME) > 0) {
            throw new BenchException("--duration must be from 1s to 1h");
        }
        if (warmUp.compareTo(MAX_TIME) > 0) {
            throw new BenchException("--warm-up must be at most 1h");
        }
        if (peer && workload == Workload.GAME) {
            throw new BenchException("a game runs only on Plesio, so it takes no --peer");
        }
        if (peer && workload == Workload.FLOOR) {
            throw new BenchException("the floor is the same for every server, so it takes no --peer");
        }
    }

    boolean searches() {
        return players.isEmpty()
                && (workload == Workload.FIELD || workload == Workload.CROWD || workload == Workload.GAME);
    }

    /** The loads in ascending order. Not used in a search. */
    List<Integer> loads() {
        return players.isEmpty()
                ? List.of(DEFAULT_PLAYERS)
                : players.stream().sorted().toList();
    }
}
