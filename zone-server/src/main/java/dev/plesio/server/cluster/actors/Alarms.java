package dev.plesio.server.cluster.actors;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.BiFunction;

/**
 * The alarms of a node's actors, or of its links. All that are due at the same time share one task of the scheduler.
 * With a task for each, the scheduler woke a thread for each, which cost more than the actors' own work.
 * Thread-safe.
 */
public final class Alarms {
    private record Slot(Set<Runnable> alarms, Future<?> task) {}

    private final BiFunction<Duration, Runnable, Future<?>> scheduler;
    private final Map<Long, Slot> byTimeMs = new ConcurrentHashMap<>();

    /** @param scheduler runs a task after a delay, and never within the call */
    public Alarms(BiFunction<Duration, Runnable, Future<?>> scheduler) {
        this.scheduler = scheduler;
    }

    public void set(Runnable alarm, long timeMs, long nowMs) {
        byTimeMs.compute(timeMs, (unused, known) -> {
            Slot slot = known != null
                    ? known
                    : new Slot(
                            new LinkedHashSet<>(),
                            scheduler.apply(Duration.ofMillis(Math.max(1, timeMs - nowMs)), () -> ring(timeMs)));
            slot.alarms.add(alarm);
            return slot;
        });
    }

    void cancel(Runnable alarm, long timeMs) {
        byTimeMs.computeIfPresent(timeMs, (unused, slot) -> {
            slot.alarms.remove(alarm);
            if (!slot.alarms.isEmpty()) {
                return slot;
            }
            slot.task.cancel(false);
            return null;
        });
    }

    private void ring(long timeMs) {
        Slot slot = byTimeMs.remove(timeMs);
        if (slot != null) {
            slot.alarms.forEach(Runnable::run);
        }
    }
}
