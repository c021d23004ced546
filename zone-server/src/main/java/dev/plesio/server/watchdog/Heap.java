package dev.plesio.server.watchdog;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;

/** How much of the heap one run may retain, and how much of it is retained now. */
final class Heap {
    static final long MAX_BYTES = Runtime.getRuntime().maxMemory();

    /** More would only make the collections long. */
    static final long RUN_LIMIT_BYTES = Math.min(256 << 20, MAX_BYTES / 8);

    /** The old-generation pools. Young pools hold mostly garbage, and are the ones without usage thresholds. */
    private static final List<MemoryPoolMXBean> OLD = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
            .toList();

    private Heap() {}

    /** The size of the objects that have survived a collection, or were too large for the young generation. */
    static long retainedBytes() {
        return OLD.stream().mapToLong(pool -> pool.getUsage().getUsed()).sum();
    }
}
