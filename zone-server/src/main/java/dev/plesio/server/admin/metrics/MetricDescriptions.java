package dev.plesio.server.admin.metrics;

import dev.plesio.server.admin.request.Json;
import java.util.Map;
import java.util.stream.Collectors;

/** The help texts of the metrics that are named after what {@link dev.plesio.server.core.runtime.Counters} counts and times. */
final class MetricDescriptions {
    private static final Map<String, String> HELP = """
            LOGINS                  Clients that entered with a new login, on the node of their Player.
            RESUMES                 Clients that entered with a ticket, on the node of their Player.
            RELOCATIONS             Clients that were asked to move to another node.
            SAVES                   Saves that were written.
            TRANSACTIONS            Transactions of rules that committed.
            TRANSACTIONS_REFUSED    Transactions of rules that did not commit.
            STORE_RETRIES           Requests that were repeated because the store was away or too busy.
            STALE_WRITES            Writes that the store refused because a newer owner had the save.
            MOVES                   Moves that were accepted.
            LATE_MOVES              Accepted moves that arrived over a second after their stamp.
            VOID_MOVES              Moves that were built on a corrected one.
            WALKS                   Motions that zones made for clients in verified sync.
            MESSAGES                The game's messages that reached a zone from clients.
            LOCAL_MESSAGES_DROPPED  Local messages that a viewer did not get.
            LETTERS_LOST            Times that messages were given up because their recipient was out of reach.
            DIRECT_DELIVERIES       Messages that clients had straight from a peer.
            CHALLENGES              Challenges on clients' caches.
            CHALLENGES_FAILED       Challenges that clients failed.
            HANDOFFS                Entities that zones of this node handed to another zone.
            RETRIES                 Messages that were sent again for want of an acknowledgement.
            TICKS                   Times that a zone woke to do what was due.
            LATE_TICKS              Ticks that came a whole tick late.
            MISSED_GHOSTS           Gaps that zones found in a neighbour's ghosts.
            CALLS_REFUSED           Calls of the game that were not started because too many were waiting.
            SPAWNS_REFUSED          NPCs that were not made because their zone had its limit.
            GROUPS_REFUSED          Messages that began no group because the node had its limit.
            GROUPS_EVICTED          Idle groups without members that were ended because others found no room.
            PATCHES_REFUSED         Doors that did not change because their zone had its limit.
            RESTORES                Entities that were put back into a zone that had lost them.
            WHOLE_MOVES             Zones, players, groups and channels that came to this node whole.
            BROKEN_MOVES            Zones, players, groups and channels that left this node as in a crash.
            MAILBOX_OVERFLOWS       Messages that were dropped because an actor was too far behind.
            MISSED_DELTAS           Gaps that gateway threads found in a zone's deltas.
            BUDGET_BOUND_FRAMES     Frames that left records out to keep to view.budget.
            VIEW_HOLDS              Times that a view was held because its client was not reading.
            LOOP_OVERFLOWS          Messages that were dropped because a gateway thread was too far behind.
            SOCKETS_REFUSED         Sockets that were refused at gateway.max-connections.
            SOCKETS_DISPLACED       Sockets that had not logged in, and were closed to make room.
            PROXY_HEADERS_REFUSED   Sockets of trusted proxies that lacked a PROXY header.
            TLS_FAILURES            Handshakes that failed, and requests that came without TLS.
            ORIGINS_REFUSED         Requests from pages that are not in gateway.origins.
            SENT_FRAMES             Frames that were sent to clients.
            SENT_BYTES              Bytes of the frames that were sent to clients.
            RECEIVED_BYTES          Bytes of the frames that came from clients.
            RULES_FAILED            Runs of the game's code that threw.
            RULES_OVERRAN           Runs of the game's rules that took longer than a tick.
            RULES_STOPPED           Runs of the game's code that were stopped for using up their time or memory.
            RULES_SKIPPED           Runs of the game's code that did not begin because the rule was suspended.
            TICK                    How long one tick of one zone took.
            GATEWAY_ROUND           How long a gateway thread took for one round of its clients.
            LATENCY                 The age of the oldest news in a frame when it was written, for one frame a second of each client.
            ROUND_TRIP              How long a client took to answer a ping.
            """.lines()
            .map(line -> line.split(" +", 2))
            .collect(Collectors.toMap(cells -> cells[0], cells -> cells[1]));

    private MetricDescriptions() {}

    static String of(Enum<?> what) {
        return HELP.getOrDefault(what.name(), "The counter " + Json.word(what) + " of /api/node.");
    }
}
