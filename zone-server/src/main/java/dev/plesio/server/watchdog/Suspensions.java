package dev.plesio.server.watchdog;

import dev.plesio.protocol.message.TokenBucket;
import dev.plesio.server.core.rules.supervision.Supervisor.Suspension;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * A circuit breaker for each rule that has been stopped. The rule is suspended only for the entity that it was stopped
 * for, so one player cannot disable it for everybody. For other entities it is on probation, with a shorter time limit.
 * If it is stopped too often, it runs only for <i>trusted</i> entities, for which it has since returned normally. An
 * empty string stands for a run without an entity. Thread-safe.
 */
final class Suspensions {
    static final long SUSPENSION_MS = 600_000;
    static final long PROBATION_MS = 3_600_000;
    static final int STOP_BURST = 10;
    static final long STOP_EVERY_MS = 10_000;

    /** In place of an entity, for a rule that is suspended for all. */
    private static final String EVERYONE = "everyone";

    /** How far two nodes may differ on when a suspension ends. */
    private static final long SLACK_MS = 30_000;

    private static final int MAX_TRUSTED = 65_536;
    private static final int MAX_ANNOUNCED = 256;

    private static final class Breaker {
        final TokenBucket stops;
        final Map<String, Long> suspendedUntilMs = new HashMap<>();
        final Map<String, Long> stuckAtMs = new HashMap<>();
        final Set<String> trusted = new HashSet<>();
        volatile long probationUntilMs;

        Breaker(long nowMs) {
            stops = new TokenBucket(1000.0 / STOP_EVERY_MS, STOP_BURST, nowMs);
            probationUntilMs = nowMs + PROBATION_MS;
        }

        boolean isSuspended(String entity, long nowMs) {
            return suspendedUntilMs.getOrDefault(entity, nowMs) > nowMs;
        }

        void suspend(String entity, long untilMs, long nowMs) {
            probationUntilMs = Math.max(probationUntilMs, untilMs - SUSPENSION_MS + PROBATION_MS);
            suspendedUntilMs.values().removeIf(endMs -> endMs <= nowMs);
            trusted.remove(entity);
            if (!entity.isEmpty()) {
                suspendedUntilMs.merge(entity, untilMs, Math::max);
            }
        }
    }

    private final Map<String, Breaker> byRule = new ConcurrentHashMap<>();

    /** Every run asks this, so the clock is read only for a rule that has been stopped. */
    boolean isOnProbation(String rule, LongSupplier clockMs) {
        Breaker breaker = byRule.isEmpty() ? null : byRule.get(rule);
        return breaker != null && clockMs.getAsLong() < breaker.probationUntilMs;
    }

    synchronized boolean allows(String rule, String entity, long nowMs) {
        Breaker breaker = breakerOf(rule, nowMs);
        return !breaker.isSuspended(entity, nowMs)
                && !breaker.isSuspended(EVERYONE, nowMs)
                && (breaker.stops.available(nowMs) >= 1 || breaker.trusted.contains(entity));
    }

    /** Records that a rule on probation has returned normally for an entity. */
    synchronized void returned(String rule, String entity) {
        Breaker breaker = byRule.get(rule);
        if (breaker != null && !entity.isEmpty() && breaker.trusted.size() < MAX_TRUSTED) {
            breaker.trusted.add(entity);
        }
    }

    synchronized void stopped(String rule, String entity, long nowMs) {
        Breaker breaker = breakerOf(rule, nowMs);
        if (breaker.stops.available(nowMs) >= 1) {
            breaker.stops.take(1, nowMs);
        } else if (breaker.trusted.contains(entity)) {
            // The rule has failed for a trusted entity, and may do so for thousands more, so trust none.
            breaker.trusted.clear();
        }
        breaker.suspend(entity, nowMs + SUSPENSION_MS, nowMs);
    }

    /** Each run that cannot be stopped blocks a zone, so a second one suspends the rule for everyone. */
    synchronized void stuck(String rule, String entity, long nowMs) {
        Breaker breaker = breakerOf(rule, nowMs);
        breaker.stuckAtMs.values().removeIf(atMs -> atMs + SUSPENSION_MS <= nowMs);
        breaker.stuckAtMs.put(entity, nowMs);
        breaker.suspend(
                entity.isEmpty() || breaker.stuckAtMs.size() > 1 ? EVERYONE : entity, nowMs + SUSPENSION_MS, nowMs);
    }

    synchronized void adopt(Suspension suspension, long nowMs) {
        Breaker breaker = breakerOf(suspension.rule(), nowMs);
        long untilMs = nowMs + suspension.leftMs();
        // Each relay between nodes adds its latency. Without the slack, a suspension would never end.
        if (!breaker.isSuspended(suspension.entity(), untilMs - SLACK_MS)) {
            breaker.suspend(suspension.entity(), untilMs, nowMs);
        }
    }

    /**
     * The suspensions to announce. Those about to end are left out, or a node that has just ended them would adopt
     * them.
     */
    synchronized List<Suspension> newest(long nowMs) {
        return byRule.entrySet().stream()
                .flatMap(rule -> rule.getValue().suspendedUntilMs.entrySet().stream()
                        .map(entity -> new Suspension(rule.getKey(), entity.getKey(), entity.getValue() - nowMs)))
                .filter(suspension -> suspension.leftMs() > SLACK_MS)
                .sorted(Comparator.comparingLong(Suspension::leftMs).reversed())
                .limit(MAX_ANNOUNCED)
                .toList();
    }

    private Breaker breakerOf(String rule, long nowMs) {
        return byRule.computeIfAbsent(rule, unused -> new Breaker(nowMs));
    }
}
