package dev.plesio.server.core.runtime;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.rules.definition.HistogramBuckets;
import dev.plesio.server.core.rules.runtime.Quotas;
import dev.plesio.server.core.rules.runtime.RuleLog;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node's counters, timings and quotas. An event's name, in lower case, is that of its metric. Safe for any thread.
 */
public final class Counters {
    /** What is counted besides each {@link Refusal} and each {@link Farewell}. */
    public enum Event {
        LOGINS,
        RESUMES,
        /** Clients that were asked to move to another node. */
        RELOCATIONS,
        SAVES,
        /** Those that committed. */
        TRANSACTIONS,
        TRANSACTIONS_REFUSED,
        /** Messages sent again because no acknowledgement came. */
        STORE_RETRIES,
        /** Writes that the store refused, because a newer owner had opened the save. */
        STALE_WRITES,
        MOVES,
        /** Legal moves that arrived over a second after their timestamp: lag, or a lag switch. */
        LATE_MOVES,
        /** Moves that were ignored, because the client had made them before it got a correction. */
        VOID_MOVES,
        /** Motions that zones made for clients in verified sync. */
        WALKS,
        /** The game's messages that reached a zone from clients. */
        MESSAGES,
        /**
         * Local messages that a viewer did not get because of its budget or its link, or that nobody got because their
         * sender sent too many.
         */
        LOCAL_MESSAGES_DROPPED,
        /**
         * Times that messages to clients or to rules were dropped, because their recipient was unreachable for long.
         */
        LETTERS_LOST,
        /** Messages that clients reported having had straight from a peer. */
        DIRECT_DELIVERIES,
        CHALLENGES,
        CHALLENGES_FAILED,
        HANDOFFS,
        /** Messages sent again for want of an acknowledgement. */
        RETRIES,
        /** Times that a zone woke to do what was due. */
        TICKS,
        /** Those that came a whole tick late. */
        LATE_TICKS,
        /** Times that a zone found a gap in a neighbour's ghosts. */
        MISSED_GHOSTS,
        /** Slow work that was not started, because too much was waiting. */
        CALLS_REFUSED,
        /** NPCs that were not spawned, because their zone or its node has its limit. */
        SPAWNS_REFUSED,
        /** Messages that began no group, because this node has its limit. */
        GROUPS_REFUSED,
        /** Idle groups that were ended to make room. */
        GROUPS_EVICTED,
        /** Places that were not blocked or opened, because their zone has its limit. */
        PATCHES_REFUSED,
        /** Avatars put back into a zone that had lost them. */
        RESTORES,
        /** Zones, players, groups and channels that migrated to this node with their state. */
        WHOLE_MOVES,
        /** Those that left it without their state, because the store did not answer in time. */
        BROKEN_MOVES,
        /** Messages dropped because an actor was too far behind. */
        MAILBOX_OVERFLOWS,
        /** Times that a world replica found a gap in a zone's deltas. */
        MISSED_DELTAS,
        /** Packets that left records out to keep to the view's budget. */
        BUDGET_BOUND_FRAMES,
        /** Times that a view was held back because its client was not reading. */
        VIEW_HOLDS,
        /** Messages dropped because an event loop was too far behind. */
        LOOP_OVERFLOWS,
        /** Sockets refused because the node had its limit of connections. */
        SOCKETS_REFUSED,
        /** Sockets that had not logged in, and were closed to make room. */
        SOCKETS_DISPLACED,
        PROXY_HEADERS_REFUSED,
        /** Handshakes that failed, and requests that came without TLS. */
        TLS_FAILURES,
        ORIGINS_REFUSED,
        SENT_FRAMES,
        /** Of packets, without the headers of WebSocket, TLS and TCP. */
        SENT_BYTES,
        RECEIVED_BYTES
    }

    /** What is timed. */
    public enum Timing {
        TICK,
        GATEWAY_ROUND,
        /** From the arrival in the cluster of the oldest change in a packet until that packet is written. */
        LATENCY,
        ROUND_TRIP
    }

    private static final double[] BOUNDS_MS = {
        0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 30, 40, 50, 60, 80, 100, 150, 250, 500, 1_000, 2_500
    };

    private final List<HistogramBuckets> timings = Stream.of(Timing.values())
            .map(unused -> new HistogramBuckets(BOUNDS_MS))
            .toList();

    private final Map<Enum<?>, LongAdder> counts = new ConcurrentHashMap<>();

    private final Quotas quotas;
    private volatile @Nullable RuleLog log;
    private volatile int stalledZones;

    public Counters() {
        this(new Quotas(Runtime.getRuntime().maxMemory()));
    }

    public Counters(Quotas quotas) {
        this.quotas = quotas;
    }

    public Quotas quotas() {
        return quotas;
    }

    /** From now on, {@link #overLimit} writes to this log. */
    public void logTo(RuleLog newLog) {
        log = newLog;
    }

    /** Counts and logs what a limit has dropped after its rule had returned. See {@link RuleLog#overLimit}. */
    public void overLimit(Event what, String source, String outcome) {
        count(what);
        logOverLimit(source, outcome);
    }

    /** The same for what is counted elsewhere. */
    public void logOverLimit(String source, String outcome) {
        RuleLog to = log;
        if (to != null) {
            to.overLimit(source, outcome);
        }
    }

    /** The zones that were over a second behind at the last look. */
    public int stalledZones() {
        return stalledZones;
    }

    public void setStalledZones(int count) {
        stalledZones = count;
    }

    public void count(Enum<?> what) {
        counts.computeIfAbsent(what, unused -> new LongAdder()).increment();
    }

    public void add(Enum<?> what, long amount) {
        if (amount > 0) {
            counts.computeIfAbsent(what, unused -> new LongAdder()).add(amount);
        }
    }

    /** In milliseconds. */
    @SuppressWarnings("EnumOrdinal") // The list was made from the same values.
    public HistogramBuckets timing(Timing what) {
        return timings.get(what.ordinal());
    }

    public long get(Enum<?> what) {
        LongAdder count = counts.get(what);
        return count == null ? 0 : count.sum();
    }

    /** Everything that has happened at least once, by its name in lower case. */
    public Map<String, Long> byName() {
        Map<String, Long> named = new TreeMap<>();
        counts.forEach((what, count) -> named.put(what.name().toLowerCase(Locale.ROOT), count.sum()));
        return named;
    }
}
