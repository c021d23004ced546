package dev.plesio.server.core.runtime;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.rules.definition.HistogramBuckets;
import dev.plesio.server.core.rules.runtime.Quotas;
import dev.plesio.server.core.rules.supervision.RuleLog;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * One node's counters, timings and quotas. An event's name, in lower case, is that of its metric. Safe for any thread.
 */
public final class Counters {
    /** What is counted besides each {@link Refusal} and each {@link Farewell}. */
    public enum Event {
        LOGINS("New logins. Counted on the node of the player's actor."),
        RESUMES("Sessions that were resumed with a ticket. Counted on the node of the player's actor."),
        RELOCATIONS("Clients that were asked to reconnect to another node."),
        SAVES("Saves that were written."),
        TRANSACTIONS("Transactions of game rules that committed."),
        TRANSACTIONS_REFUSED("Transactions of game rules that did not commit."),
        STORE_RETRIES("Requests that were retried because the database was unavailable or too busy."),
        STALE_WRITES("Writes that the store refused because a newer owner had loaded the save."),
        MOVES("Moves that were accepted."),
        LATE_MOVES("Accepted moves that arrived over a second after their timestamp."),
        VOID_MOVES("Moves that were ignored because they were built on a corrected move."),
        WALKS("Motions that zones computed for clients in verified sync."),
        MESSAGES("Game messages from clients that reached a zone."),
        LOCAL_MESSAGES_DROPPED("Local messages that were dropped before they reached a viewer."),
        LETTERS_LOST("Times that messages were discarded because their recipient was unreachable or too far behind."),
        DIRECT_DELIVERIES("Messages that clients reported receiving directly from a peer."),
        CHALLENGES("Challenges that checked a client's message caches for tampering."),
        CHALLENGES_FAILED("Challenges that clients failed."),
        HANDOFFS("Entities that this node's zones handed off to another zone."),
        RETRIES("Messages that were retransmitted because no acknowledgement came."),
        TICKS("Zone ticks. A zone ticks only when it has something to do."),
        LATE_TICKS("Ticks that ran at least one tick interval late."),
        MISSED_GHOSTS("Gaps that zones found in a neighbour's stream of ghost updates."),
        CALLS_REFUSED("Blocking calls of the game that were not started because too many were waiting."),
        SPAWNS_REFUSED("NPCs that were not spawned because their zone or node was at its limit."),
        GROUPS_REFUSED("Messages that did not create a group because the node was at its limit."),
        GROUPS_EVICTED("Idle groups without members that were removed to make room for others."),
        SPOTS_REFUSED("Solid entities that were not spawned because another had their spot."),
        PATCHES_REFUSED("Door changes that were refused because their zone was at its limit."),
        RESTORES("Entities that were put back into a zone that had lost them."),
        WHOLE_MOVES("Zones, players, groups and channels that migrated to this node with all their state."),
        BROKEN_MOVES("Zones, players, groups and channels that failed to migrate, and restarted as after a crash."),
        RECOVERIES("Zones and groups that continued on this node from a checkpoint, after a crash."),
        CHECKPOINT_BYTES("Bytes of checkpoints, and of requests for them, that this node sent to others."),
        MAILBOX_OVERFLOWS("Messages that were dropped because an actor was too far behind."),
        MISSED_DELTAS("Gaps that gateway threads found in a zone's stream of deltas."),
        BUDGET_BOUND_FRAMES("Packets that left out updates to stay within view.budget."),
        VIEW_HOLDS("Times that a view was paused because its client was not reading."),
        LOOP_OVERFLOWS("Messages that were dropped because a gateway thread was too far behind."),
        SOCKETS_REFUSED("Sockets that were refused at gateway.max-connections."),
        SOCKETS_DISPLACED("Sockets that had not logged in, and were closed to make room."),
        PROXY_HEADERS_REFUSED("Sockets from trusted proxies that lacked a PROXY header."),
        TLS_FAILURES("TLS handshakes that failed, and requests that came without TLS."),
        ORIGINS_REFUSED("Requests from web pages that gateway.origins does not allow."),
        SENT_FRAMES("Packets sent to clients."),
        SENT_BYTES("Bytes sent to clients, without the headers of WebSocket, TLS and TCP."),
        RECEIVED_BYTES("Bytes received from clients, without the headers of WebSocket, TLS and TCP.");

        private final String help;

        Event(String help) {
            this.help = help;
        }

        /** The help text of its metric, from which docs/reference/metrics.md is generated. */
        public String help() {
            return help;
        }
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
    private volatile BiConsumer<String, String> limitLog = (source, outcome) -> {};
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
    public void logTo(RuleLog log) {
        limitLog = log::overLimit;
    }

    /** Counts and logs what a limit has dropped after its rule had returned. See {@link RuleLog#overLimit}. */
    public void overLimit(Event what, String source, String outcome) {
        count(what);
        logOverLimit(source, outcome);
    }

    /** The same for what is counted elsewhere. */
    public void logOverLimit(String source, String outcome) {
        limitLog.accept(source, outcome);
    }

    /** The zones that were over a second behind at the last look. */
    public int stalledZones() {
        return stalledZones;
    }

    public void setStalledZones(int count) {
        stalledZones = count;
    }

    public void count(Enum<?> what) {
        add(what, 1);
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
