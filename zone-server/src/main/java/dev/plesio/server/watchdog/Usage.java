package dev.plesio.server.watchdog;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;

/**
 * The time and memory that one run has used since the watchdog first saw it. It reads no wall clock: computing is the
 * thread's CPU time, and waiting is the number of samples that found it waiting. So a pause of the JVM, a shortage of
 * cores or a breakpoint costs a run nothing.
 */
final class Usage {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** A longer chain of locks is taken for a deadlock. */
    private static final int MAX_LOCK_OWNERS = 8;

    long computedMs;
    long waitedMs;
    long heapGrowthBytes;

    /** An upper bound on what the run retains: no more than it has allocated, and no more than the heap has grown. */
    long heldBytes;

    private final long thread;
    private final long firstCpuNs;
    private final long firstAllocated;
    private long cpuNs;

    private long leastRetained;

    private long lockOwner = -1;
    private long lockOwnerCpuNs;

    Usage(long thread, long retainedBytes) {
        this.thread = thread;
        this.firstCpuNs = THREADS.getThreadCpuTime(thread);
        this.firstAllocated = THREADS.getThreadAllocatedBytes(thread);
        this.cpuNs = firstCpuNs;
        this.leastRetained = retainedBytes;
    }

    void sample(long periodMs, long retainedBytes) {
        long beforeNs = cpuNs;
        cpuNs = THREADS.getThreadCpuTime(thread);
        computedMs = (cpuNs - firstCpuNs) / 1_000_000;
        leastRetained = Math.min(leastRetained, retainedBytes);
        heapGrowthBytes = retainedBytes - leastRetained;
        heldBytes = Math.min(THREADS.getThreadAllocatedBytes(thread) - firstAllocated, heapGrowthBytes);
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

    /** A wait for a lock counts only as far as the lock's owner has run, because the owner may be short of CPU. */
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
