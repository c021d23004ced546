package dev.plesio.server.core.rules.runtime;

import dev.plesio.protocol.message.TokenBucket;
import dev.plesio.server.core.runtime.ActorAddress;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node's limits on the things that rules can create without end: groups, channels, NPCs, instances, and messages
 * between groups. Each limit is split by origin, so a rule that exhausts its share does not starve the others.
 * Thread-safe.
 */
public final class Quotas {
    /** Per kind of group and origin. An origin is one zone, or all groups of one kind. */
    private static final int MAX_GROUPS_PER_ORIGIN = 10_000;

    /**
     * A group takes about 5 kB and an NPC with its ghosts about 7 kB, so one kind of group, or all NPCs, fill less than
     * half of the heap.
     */
    private static final int HEAP_BYTES_EACH = 16 << 10;

    private static final int MAX_EMPTY_CHANNELS = 4_096;

    /** The counter key for channels. No kind of group can have this name. */
    private static final String CHANNELS = "#";

    /** A zone may always have this many NPCs, however many the other zones have. */
    public static final int RESERVED_NPCS = 256;

    private static final long NPC_REPORT_LIFETIME_MS = 15_000;
    private static final double INSTANCES_PER_S = 0.5;
    private static final int INSTANCE_BURST = 20;

    private record Limit(String key, long max) {}

    /** Permission for one group or channel to exist. It counts towards its limits until it is released. */
    public final class Permit {
        private final List<Limit> limits;
        private boolean released;

        private Permit(Limit... limits) {
            this.limits = List.of(limits);
            this.limits.forEach(limit -> used.addTo(limit, 1));
        }

        /** Whether more than half of one of its limits is in use. */
        public boolean isScarce() {
            synchronized (Quotas.this) {
                return limits.stream().anyMatch(limit -> used.getInt(limit) > limit.max / 2);
            }
        }

        /** Whether one of its limits has refused another permit since the given time. */
        public boolean wasNeededSince(long timeMs) {
            synchronized (Quotas.this) {
                return limits.stream().anyMatch(limit -> refusedMs.getOrDefault(limit, Long.MIN_VALUE) >= timeMs);
            }
        }

        /** Gives the permit back. A second call does nothing. */
        public void release() {
            synchronized (Quotas.this) {
                for (Limit limit : limits) {
                    if (!released && used.addTo(limit, -1) == 1) {
                        used.removeInt(limit);
                        refusedMs.remove(limit);
                    }
                }
                released = true;
            }
        }
    }

    private record Report(int npcs, long timeMs) {}

    /** The rate limits on what each rule sends to groups and channels. */
    final SendRates sendRates;

    private final long maxOfEach;
    private final Object2IntOpenHashMap<Limit> used = new Object2IntOpenHashMap<>();
    private final Map<Limit, Long> refusedMs = new HashMap<>();

    private final Map<Object, Report> npcReports = new HashMap<>();
    private final Map<Long, TokenBucket> instanceEntries = new HashMap<>();
    private long npcs;
    private long sweptMs;

    public Quotas(long heapBytes) {
        this.maxOfEach = heapBytes / HEAP_BYTES_EACH;
        this.sendRates = new SendRates(maxOfEach / 2);
    }

    /** Returns a permit for a new group that the sender starts, or null if a limit is reached. */
    public synchronized @Nullable Permit startGroup(String kind, ActorAddress sender, long nowMs) {
        String origin = kind + " by " + (sender instanceof ActorAddress.OfGroup group ? group.kind() : sender);
        Limit ofOrigin = new Limit(origin, Math.min(MAX_GROUPS_PER_ORIGIN, maxOfEach / 4));
        return grant(nowMs, ofOrigin, new Limit(kind, maxOfEach));
    }

    /** Returns a permit for a group that already exists, such as one that migrates here. It is never refused. */
    public synchronized Permit adoptGroup(String kind) {
        return new Permit(new Limit(kind, maxOfEach));
    }

    /** Returns a permit for a channel without subscribers, or null if the limit is reached. */
    public synchronized @Nullable Permit keepEmptyChannel(long nowMs) {
        return grant(nowMs, new Limit(CHANNELS, Math.min(MAX_EMPTY_CHANNELS, maxOfEach / 4)));
    }

    /** Records how many NPCs a zone tracks. The count holds until the zone's next report, or until it expires. */
    public synchronized void reportNpcs(Object zone, int count, long nowMs) {
        Report old = npcReports.put(zone, new Report(count, nowMs));
        npcs += count - (old == null ? 0 : old.npcs);
        sweep(nowMs);
    }

    /** Whether zones that have used up their reserve may spawn more NPCs. */
    public synchronized boolean hasRoomForNpcs(long nowMs) {
        sweep(nowMs);
        return npcs < maxOfEach;
    }

    /** Counts a player's entry into an instance, and throws if the player is over the rate limit. */
    synchronized void enterInstance(long player, long nowMs) {
        sweep(nowMs);
        TokenBucket bucket = instanceEntries.computeIfAbsent(
                player, unused -> new TokenBucket(INSTANCES_PER_S, INSTANCE_BURST, nowMs));
        if (bucket.available(nowMs) < 1) {
            throw new IllegalStateException(
                    "a player may enter " + INSTANCE_BURST + " instances at once, and then one in two seconds");
        }
        bucket.take(1, nowMs);
    }

    private @Nullable Permit grant(long nowMs, Limit... limits) {
        for (Limit limit : limits) {
            if (used.getInt(limit) >= limit.max) {
                refusedMs.put(limit, nowMs);
                return null;
            }
        }
        return new Permit(limits);
    }

    private void sweep(long nowMs) {
        if (nowMs - sweptMs >= NPC_REPORT_LIFETIME_MS) {
            sweptMs = nowMs;
            instanceEntries.values().removeIf(bucket -> bucket.available(nowMs) >= INSTANCE_BURST);
            npcReports.values().removeIf(report -> nowMs - report.timeMs > NPC_REPORT_LIFETIME_MS);
            npcs = npcReports.values().stream().mapToLong(Report::npcs).sum();
        }
    }
}
