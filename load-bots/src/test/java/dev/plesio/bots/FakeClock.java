package dev.plesio.bots;

import java.util.Comparator;
import java.util.PriorityQueue;

/** A clock that moves only when told to, and the tasks that wait on it. */
public final class FakeClock {
    private record Task(long atNs, long order, Runnable action) {}

    private final PriorityQueue<Task> tasks =
            new PriorityQueue<>(Comparator.comparingLong(Task::atNs).thenComparingLong(Task::order));
    private long nowNs;
    private long order;

    public long nowNs() {
        return nowNs;
    }

    public void after(long delayNs, Runnable action) {
        tasks.add(new Task(nowNs + delayNs, order++, action));
    }

    public void advance(long durationNs) {
        long endNs = nowNs + durationNs;
        while (!tasks.isEmpty() && tasks.peek().atNs <= endNs) {
            Task task = tasks.remove();
            nowNs = task.atNs;
            task.action.run();
        }
        nowNs = endNs;
    }
}
