package dev.plesio.server.core.rules.runtime;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stops runs of the game's code that use up their budget, and keeps them from running again. Any thread may call it. */
public interface Supervisor {
    /** Lets everything run for as long as it takes. */
    Supervisor NONE = (rule, budget, log) -> () -> null;

    /** What a run is allowed depends on who is held up by it. */
    enum Budget {
        /** It holds up a zone, a player or a group. */
        RULE,
        /** It has a thread of its own, and a client waits for it. */
        REQUEST,
        /** It has a thread of its own, and may wait for as long as it likes. */
        SLOW_WORK
    }

    /** A rule that may not run for an entity, as nodes tell each other. */
    record Suspension(String rule, String entity, long leftMs) {}

    /** One run, on the thread that began it. */
    interface Run {
        /** Returns why and where it was stopped, if it was. Its result is then void, even if it has caught that. */
        @Nullable
        Throwable end();
    }

    /**
     * Null if the rule is suspended, and must not run.
     *
     * @param log about whoever it runs for. Any thread may ask for it, and none does while all is well.
     */
    @Nullable
    Run begin(String rule, Budget budget, Supplier<RuleLog> log);

    /** Those that other nodes should know of. */
    default List<Suspension> suspensions() {
        return List.of();
    }

    /** Takes on one of another node's. */
    default void adopt(Suspension suspension) {}
}
