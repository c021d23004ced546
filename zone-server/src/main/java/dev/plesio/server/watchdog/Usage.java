package dev.plesio.server.watchdog;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;

/**
 * What one run has used since the watchdog first saw it. No clock is read: computing is the thread's processor time, and
 * waiting is the samples that found it waiting. So a pause of the JVM, a lack of cores and a breakpoint cost a run nothing.
 */
final class Usage {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** A longer chain of locks is taken for a deadlock. */
    private static final int MAX_LOCK_OWNERS = 8;

    private final long thread;
    private final long firstCpuNs;
    private final long firstAllocated;
    private long cpuNs;
    private long waitedMs;
    private long allocated;
    private long leastKept;
    private long kept;
    private long lockOwner = -1;
    private long lockOwnerCpuNs;

    Usage(long thread, long keptBytes) {
        this.thread = thread;
        this.firstCpuNs = THREADS.getThreadCpuTime(thread);
        this.firstAllocated = THREADS.getThreadAllocatedBytes(thread);
        this.cpuNs = firstCpuNs;
        this.leastKept = keptBytes;
        this.kept = keptBytes;
    }

    void sample(long periodMs, long keptBytes) {
        long beforeNs = cpuNs;
        cpuNs = THREADS.getThreadCpuTime(thread);
        allocated = THREADS.getThreadAllocatedBytes(thread) - firstAllocated;
        kept = keptBytes;
        leastKept = Math.min(leastKept, keptBytes);
        ThreadInfo info = THREADS.getThreadInfo(thread);
        if (info == null || info.isSuspended()) {
            return;
        }
        if (info.getThreadState() != Thread.State.RUNNABLE) {
            waitedMs += waitedFor(info, periodMs);
        } else if (info.isInNative() && cpuNs == beforeNs) {
            // To the JVM, a thread that waits for a socket or a file is running.
            waitedMs += periodMs;
        }
    }

    long computedMs() {
        return (cpuNs - firstCpuNs) / 1_000_000;
    }

    long waitedMs() {
        return waitedMs;
    }

    /** At most this much is held by the run. Garbage does not make the heap grow, and others' objects are not its own. */
    long heldBytes() {
        return Math.min(allocated, heapGrowthBytes());
    }

    long heapGrowthBytes() {
        return kept - leastKept;
    }

    /** Waiting for a thread that is short of a core, as for one that loads a class, counts only as far as that one runs. */
    private long waitedFor(ThreadInfo waiting, long periodMs) {
        ThreadInfo last = waiting;
        for (int i = 0; i < MAX_LOCK_OWNERS && last != null && last.getLockOwnerId() > 0; i++) {
            last = THREADS.getThreadInfo(last.getLockOwnerId());
        }
        if (last == null || last.getThreadState() != Thread.State.RUNNABLE) {
            return periodMs;
        }
        long nowNs = THREADS.getThreadCpuTime(last.getThreadId());
        long ranNs = last.getThreadId() == lockOwner ? nowNs - lockOwnerCpuNs : 1;
        lockOwner = last.getThreadId();
        lockOwnerCpuNs = nowNs;
        return ranNs == 0 && last.isInNative() ? periodMs : Math.min(periodMs, ranNs / 1_000_000);
    }
}
