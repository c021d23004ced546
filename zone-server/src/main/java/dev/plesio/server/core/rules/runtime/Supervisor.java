package dev.plesio.server.core.rules.runtime;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stops game code that exceeds its budget, and suspends it so that it does not run again at once. Thread-safe. */
public interface Supervisor {
    /** Stops nothing. */
    Supervisor NONE = (rule, budget, log) -> () -> null;

    /** The budget of a run depends on what it blocks. */
    enum Budget {
        /** Blocks a zone, player or group actor. */
        RULE,
        /** Runs on a worker thread while a client waits. */
        REQUEST,
        /** Runs on a worker thread, and may block without limit. */
        SLOW_WORK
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
