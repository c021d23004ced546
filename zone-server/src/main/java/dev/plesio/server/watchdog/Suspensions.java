package dev.plesio.server.watchdog;

import dev.plesio.protocol.message.TokenBucket;
import dev.plesio.server.core.rules.runtime.Supervisor.Suspension;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * A circuit breaker for each rule that has been stopped. The rule is suspended for that entity, and on probation for the
 * others, so one player cannot take a rule from everybody. While it is stopped too often, it runs only for entities for
 * which it has returned since. An empty entity stands for a run that has none. Safe for any thread.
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

    /** For a rule that is on probation. */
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
            // A good record proves nothing for this rule, and there may be thousands like this one.
            breaker.trusted.clear();
        }
        breaker.suspend(entity, nowMs + SUSPENSION_MS, nowMs);
    }

    /** Each run that cannot be stopped costs a zone, so a second one suspends the rule for everyone. */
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
        // Each passing on adds the time on the way, which would otherwise keep it alive among the nodes.
        if (!breaker.isSuspended(suspension.entity(), untilMs - SLACK_MS)) {
            breaker.suspend(suspension.entity(), untilMs, nowMs);
        }
    }

    /** Without those that are about to end, which a node that has just ended them would take up again. */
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
