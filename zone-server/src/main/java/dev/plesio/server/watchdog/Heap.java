package dev.plesio.server.watchdog;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;

/** How much of the heap one run may keep, and how much is kept. */
final class Heap {
    static final long MAX_BYTES = Runtime.getRuntime().maxMemory();

    /** More would only make the collections long. */
    static final long RUN_LIMIT_BYTES = Math.min(256 << 20, MAX_BYTES / 8);

    /** Without the pools of new objects, which are mostly garbage. The JVM sets no thresholds on just those. */
    private static final List<MemoryPoolMXBean> OLD = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
            .toList();

    private Heap() {}

    /** What has outlived a collection, or was too large to be born young. */
    static long keptBytes() {
        return OLD.stream().mapToLong(pool -> pool.getUsage().getUsed()).sum();
    }
}
