package dev.plesio.server.core.rules.supervision;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stops game code that exceeds its budget, and suspends it so that it does not run again at once. Thread-safe. */
public interface Supervisor {
    /** Stops nothing. */
    Supervisor NONE = (rule, budget, log) -> () -> null;

    /**
     * The time that one run may use, which depends on what it blocks. Computing and waiting share it: half of each uses
     * it up.
     *
     * @param computeMs in CPU time, so that neither a pause nor a loaded host counts
     * @param holdsActor whether the run blocks the thread of a zone, a player or a group, and not a worker thread
     */
    record Budget(long computeMs, long waitMs, boolean holdsActor) {
        public static final Budget RULE = new Budget(1_200, 1_200, true);

        /** For a rule that has been stopped before. */
        public static final Budget PROBATION = new Budget(200, 200, true);

        /** For a request such as a login, which may hash a password. A client waits 20 s to enter. */
        public static final Budget REQUEST = new Budget(2_000, 20_000, false);

        /** For a game's slow work, whose caller waits for 30 s. */
        public static final Budget SLOW_WORK = new Budget(30_000, Long.MAX_VALUE, false);

        /** The share that is used. */
        public double used(long computedMs, long waitedMs) {
            return (double) computedMs / computeMs + (double) waitedMs / waitMs;
        }
    }

    /** A rule that is suspended for one entity. Nodes share these. */
    record Suspension(String rule, String entity, long leftMs) {}

    /** One run, to be ended on the thread that began it. */
    interface Run {
        /**
         * Returns why and where the run was stopped, or null. A stopped run's result must be discarded, even if the
         * rule caught the error.
         */
        @Nullable
        Throwable end();
    }

    /**
     * Begins a run. Returns null if the rule is suspended and must not run.
     *
     * @param log the log for the rule's subject. It is called only when something goes wrong, on any thread.
     */
    @Nullable
    Run begin(String rule, Budget budget, Supplier<RuleLog> log);

    /** The suspensions to share with other nodes. */
    default List<Suspension> suspensions() {
        return List.of();
    }

    /** Applies a suspension from another node. */
    default void adopt(Suspension suspension) {}
}
