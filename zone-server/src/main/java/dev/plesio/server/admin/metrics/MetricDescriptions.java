package dev.plesio.server.admin.metrics;

import dev.plesio.server.admin.request.Json;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The help texts of the metrics that are named after a counter's or a timing's enum constant. They are also the source
 * of docs/reference/metrics.md.
 */
final class MetricDescriptions {
    private static final Map<String, String> HELP = """
            LOGINS                  New logins. Counted on the node of the player's actor.
            RESUMES                 Sessions that were resumed with a ticket. Counted on the node of the player's actor.
            RELOCATIONS             Clients that were asked to reconnect to another node.
            SAVES                   Saves that were written.
            TRANSACTIONS            Transactions of game rules that committed.
            TRANSACTIONS_REFUSED    Transactions of game rules that did not commit.
            STORE_RETRIES           Requests that were retried because the database was unavailable or too busy.
            STALE_WRITES            Writes that the store refused because a newer owner had loaded the save.
            MOVES                   Moves that were accepted.
            LATE_MOVES              Accepted moves that arrived over a second after their timestamp.
            VOID_MOVES              Moves that were ignored because they were built on a corrected move.
            WALKS                   Motions that zones computed for clients in verified sync.
            MESSAGES                Game messages from clients that reached a zone.
            LOCAL_MESSAGES_DROPPED  Local messages that were dropped before they reached a viewer.
            LETTERS_LOST            Times that messages were discarded because their recipient was unreachable or too far behind.
            DIRECT_DELIVERIES       Messages that clients reported receiving directly from a peer.
            CHALLENGES              Challenges that checked a client's message caches for tampering.
            CHALLENGES_FAILED       Challenges that clients failed.
            HANDOFFS                Entities that this node's zones handed off to another zone.
            RETRIES                 Messages that were retransmitted because no acknowledgement came.
            TICKS                   Zone ticks. A zone ticks only when it has something to do.
            LATE_TICKS              Ticks that ran at least one tick interval late.
            MISSED_GHOSTS           Gaps that zones found in a neighbour's stream of ghost updates.
            CALLS_REFUSED           Blocking calls of the game that were not started because too many were waiting.
            SPAWNS_REFUSED          NPCs that were not spawned because their zone or node was at its limit.
            GROUPS_REFUSED          Messages that did not create a group because the node was at its limit.
            GROUPS_EVICTED          Idle groups without members that were removed to make room for others.
            PATCHES_REFUSED         Door changes that were refused because their zone was at its limit.
            RESTORES                Entities that were put back into a zone that had lost them.
            WHOLE_MOVES             Zones, players, groups and channels that migrated to this node with all their state.
            BROKEN_MOVES            Zones, players, groups and channels that failed to migrate, and restarted as after a crash.
            MAILBOX_OVERFLOWS       Messages that were dropped because an actor was too far behind.
            MISSED_DELTAS           Gaps that gateway threads found in a zone's stream of deltas.
            BUDGET_BOUND_FRAMES     Packets that left out updates to stay within view.budget.
            VIEW_HOLDS              Times that a view was paused because its client was not reading.
            LOOP_OVERFLOWS          Messages that were dropped because a gateway thread was too far behind.
            SOCKETS_REFUSED         Sockets that were refused at gateway.max-connections.
            SOCKETS_DISPLACED       Sockets that had not logged in, and were closed to make room.
            PROXY_HEADERS_REFUSED   Sockets from trusted proxies that lacked a PROXY header.
            TLS_FAILURES            TLS handshakes that failed, and requests that came without TLS.
            ORIGINS_REFUSED         Requests from web pages that gateway.origins does not allow.
            SENT_FRAMES             Packets sent to clients.
            SENT_BYTES              Bytes sent to clients, without the headers of WebSocket, TLS and TCP.
            RECEIVED_BYTES          Bytes received from clients, without the headers of WebSocket, TLS and TCP.
            RULES_FAILED            Runs of the game's code that threw.
            RULES_OVERRAN           Runs of the game's rules that took longer than a tick.
            RULES_STOPPED           Runs of the game's code that were stopped for exceeding their time or memory limit.
            RULES_SKIPPED           Runs of the game's code that were skipped because the rule was suspended.
            TICK                    The duration of one zone's tick: timers, periodic rules and the delta, but not commands.
            GATEWAY_ROUND           The duration of a gateway tick, in which one thread serves the clients that are due.
            LATENCY                 The age of a packet's oldest update when it is sent. Sampled once a second for each client.
            ROUND_TRIP              The time that a client took to answer a ping.
            """.lines()
            .map(line -> line.split(" +", 2))
            .collect(Collectors.toMap(cells -> cells[0], cells -> cells[1]));

    private MetricDescriptions() {}

    static String of(Enum<?> what) {
        return HELP.getOrDefault(what.name(), "The counter " + Json.word(what) + " of /api/node.");
    }
}
