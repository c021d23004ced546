package dev.plesio.server.game;

import dev.plesio.game.Player;
import dev.plesio.game.Subject;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the game's code, so that a rule that throws or is slow is named and counted, and harms nothing else. */
public final class Guard {
    /** What is counted. */
    public enum Fault {
        RULES_FAILED,
        /** Rules that took longer than a tick. */
        RULES_OVERRAN
    }

    private final RuleLog log;
    private final Consumer<Enum<?>> counter;
    private final long tickMs;

    public Guard(RuleLog log, Consumer<Enum<?>> counter, long tickMs) {
        this.log = log;
        this.counter = counter;
        this.tickMs = tickMs;
    }

    void count(Enum<?> what) {
        counter.accept(what);
    }

    /** Null if the rule throws. */
    <T> @Nullable T run(String name, Supplier<T> rule) {
        return run(name, null, rule);
    }

    /** The same for an entity's rule. A player is named in the log. */
    <T> @Nullable T run(String name, @Nullable Subject subject, Supplier<T> rule) {
        long startNs = log.nanos();
        T result = runUntimed(name, subject, rule::get);
        long tookMs = (log.nanos() - startNs) / 1_000_000;
        if (tookMs > tickMs) {
            counter.accept(Fault.RULES_OVERRAN);
            logFor(subject).overran(name, tookMs);
        }
        return result;
    }

    /** The same, for what may take its time. */
    public <T> @Nullable T runUntimed(String name, Callable<T> work) {
        return runUntimed(name, null, work);
    }

    private <T> @Nullable T runUntimed(String name, @Nullable Subject subject, Callable<T> work) {
        try {
            return work.call();
        } catch (Exception | Error e) {
            counter.accept(Fault.RULES_FAILED);
            logFor(subject).failed(name, e);
            return null;
        }
    }

    private RuleLog logFor(@Nullable Subject subject) {
        return subject instanceof Player player ? log.about(player.id(), player.name()) : log;
    }
}
