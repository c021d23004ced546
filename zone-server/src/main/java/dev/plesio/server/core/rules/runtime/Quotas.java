package dev.plesio.server.core.rules.runtime;

import dev.plesio.protocol.message.TokenBucket;
import dev.plesio.server.core.runtime.ActorAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node's limits on what rules can multiply: groups, channels, NPCs, instances, and messages between groups. Each is
 * divided by who asks, so that a rule that has used up its part leaves the others theirs. Safe for any thread.
 */
public final class Quotas {
    /** Of one kind, begun by one zone or by the groups of one kind. */
    private static final int MAX_GROUPS_PER_ORIGIN = 10_000;

    /** A group takes about 5 kB, and an NPC with its ghosts 7, so a kind of group or the NPCs fill less than half of the heap. */
    private static final int HEAP_BYTES_EACH = 16 << 10;

    private static final int MAX_UNHEARD_CHANNELS = 4_096;

    /** No kind of group has this name. */
    private static final String CHANNELS = "#";

    /** A zone may always keep this many, whatever the others do. */
    public static final int RESERVED_NPCS = 256;

    private static final long NPC_REPORT_LIFETIME_MS = 15_000;
    private static final double INSTANCES_PER_S = 0.5;
    private static final int INSTANCE_BURST = 20;

    /** By then every bucket that was left alone is full again. */
    private static final long INSTANCE_MEMORY_MS = 60_000;

    /** Room for one group or channel. */
    public final class Permit {
        private final Tally[] tallies;
        private boolean released;

        private Permit(Tally... tallies) {
            this.tallies = tallies;
            for (Tally tally : tallies) {
                tally.count++;
            }
        }

        /** Whether half of a limit that it counts towards is used. */
        public boolean isScarce() {
            synchronized (Quotas.this) {
                return Stream.of(tallies).anyMatch(tally -> tally.count > tally.limit / 2);
            }
        }

        /** Whether a limit that it counts towards has refused another since a time. */
        public boolean wasNeededSince(long timeMs) {
            synchronized (Quotas.this) {
                return Stream.of(tallies).anyMatch(tally -> tally.refusedMs >= timeMs);
            }
        }

        /** Does nothing the second time. */
        public void release() {
            synchronized (Quotas.this) {
                for (Tally tally : tallies) {
                    if (!released && --tally.count == 0) {
                        talliesByKey.remove(tally.key);
                    }
                }
                released = true;
            }
        }
    }

    private static final class Tally {
        final String key;
        final long limit;
        int count;
        long refusedMs = Long.MIN_VALUE;

        Tally(String key, long limit) {
            this.limit = limit;
            this.key = key;
        }
    }

    private record Report(int npcs, long timeMs) {}

    private record Entries(TokenBucket bucket, long lastMs) {}

    private final long maxOfEach;
    private final Map<String, Tally> talliesByKey = new HashMap<>();
    private final SendRates sendRates;
    private final Map<Object, Report> npcReports = new HashMap<>();
    private final Map<Long, Entries> instanceEntries = new HashMap<>();
    private long npcs;
    private long sweptMs;

    public Quotas(long heapBytes) {
        this.maxOfEach = heapBytes / HEAP_BYTES_EACH;
        this.sendRates = new SendRates(maxOfEach / 2);
    }

    /** Null if there is no room for a group of this kind that this sender begins. */
    public synchronized @Nullable Permit beginGroup(String kind, ActorAddress sender, long nowMs) {
        String origin = kind + " by " + (sender instanceof ActorAddress.OfGroup group ? group.kind() : sender);
        return isFull(origin, nowMs) || isFull(kind, nowMs)
                ? null
                : new Permit(tally(kind, maxOfEach), tally(origin, Math.min(MAX_GROUPS_PER_ORIGIN, maxOfEach / 4)));
    }

    /** For a group that no rule begins, as when it moves here. It is never refused. */
    public synchronized Permit adoptGroup(String kind) {
        return new Permit(tally(kind, maxOfEach));
    }

    /** Null if there is no room for another channel that nobody is in. */
    public synchronized @Nullable Permit keepUnheardChannel(long nowMs) {
        return isFull(CHANNELS, nowMs)
                ? null
                : new Permit(tally(CHANNELS, Math.min(MAX_UNHEARD_CHANNELS, maxOfEach / 4)));
    }

    /** Says how many NPCs one zone keeps. That counts until it says otherwise, or has been silent for a while. */
    public synchronized void reportNpcs(Object zone, int count, long nowMs) {
        Report old = npcReports.put(zone, new Report(count, nowMs));
        npcs += count - (old == null ? 0 : old.npcs);
        sweep(nowMs);
    }

    /** Whether the zones that keep more than their reserve may spawn more. */
    public synchronized boolean hasRoomForNpcs(long nowMs) {
        sweep(nowMs);
        return npcs < maxOfEach;
    }

    /** Those on what each rule sends to groups and channels. */
    SendRates sendRates() {
        return sendRates;
    }

    /** Throws if the player has entered too many of late. */
    synchronized void enterInstance(long player, long nowMs) {
        sweep(nowMs);
        Entries old = instanceEntries.get(player);
        TokenBucket bucket = old == null ? new TokenBucket(INSTANCES_PER_S, INSTANCE_BURST, nowMs) : old.bucket;
        instanceEntries.put(player, new Entries(bucket, nowMs));
        if (bucket.available(nowMs) < 1) {
            throw new IllegalStateException(
                    "a player may enter " + INSTANCE_BURST + " instances at once, and then one in two seconds");
        }
        bucket.take(1, nowMs);
    }

    private boolean isFull(String key, long nowMs) {
        Tally tally = talliesByKey.get(key);
        if (tally == null || tally.count < tally.limit) {
            return false;
        }
        tally.refusedMs = nowMs;
        return true;
    }

    private Tally tally(String key, long limit) {
        return talliesByKey.computeIfAbsent(key, unused -> new Tally(key, limit));
    }

    private void sweep(long nowMs) {
        if (nowMs - sweptMs >= NPC_REPORT_LIFETIME_MS) {
            sweptMs = nowMs;
            instanceEntries.values().removeIf(entries -> nowMs - entries.lastMs > INSTANCE_MEMORY_MS);
            npcReports.values().removeIf(report -> nowMs - report.timeMs > NPC_REPORT_LIFETIME_MS);
            npcs = npcReports.values().stream().mapToLong(Report::npcs).sum();
        }
    }
}
