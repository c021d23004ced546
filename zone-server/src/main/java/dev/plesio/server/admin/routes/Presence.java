package dev.plesio.server.admin.routes;

import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.routes.ScatterGather.Answers;
import dev.plesio.server.core.player.PlayerSummary;
import dev.plesio.server.core.session.ConnectionAdmin;
import dev.plesio.server.sql.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Whether some characters are online, from the reports of all nodes. A player's actor and its connection are often on
 * different nodes.
 */
record Presence(AdminContext node, List<Report> reports, List<String> silent) {
    /**
     * What one node has of the characters.
     *
     * @param connected those whose sockets are on this node
     * @param playing for each that is in the world, whether its actor considers it connected
     */
    record Report(List<Long> connected, Map<Long, Boolean> playing, boolean draining) {
        static Report of(AdminContext node, List<Long> ids, List<PlayerSummary> players) {
            List<Long> connected = new ArrayList<>();
            node.onGatewayThreads((loop, nowMs) -> ConnectionAdmin.connected(loop, ids))
                    .forEach(connected::addAll);
            Map<Long, Boolean> playing = new HashMap<>();
            players.forEach(player -> playing.put(player.entity().id(), player.connected()));
            return new Report(connected, playing, node.stopping().getAsBoolean());
        }
    }

    record Query(List<Long> ids) implements NodeQuery<Report> {
        @Override
        public List<Report> answer(AdminContext node) {
            return List.of(Report.of(node, ids, node.actors().players(ids, (player, nowMs) -> player.summary())));
        }
    }

    static Presence ask(AdminContext node, List<Long> ids) {
        Answers<Report> answers = ScatterGather.ask(node, new Query(ids));
        return new Presence(node, answers.rows(), answers.silent());
    }

    /** {@code unknown} is logged in according to the store, but may be on a silent node, or changing nodes. */
    String statusOf(long id) throws StoreException {
        if (isConnected(id)) {
            return "online";
        }
        if (reports.stream().anyMatch(report -> !report.playing.getOrDefault(id, true))) {
            return "lingering";
        }
        if (mayBeReconnecting(id)) {
            return "unknown";
        }
        return reports.stream().anyMatch(report -> report.playing.containsKey(id)) ? "online" : "offline";
    }

    boolean isConnected(long id) {
        return reports.stream().anyMatch(report -> report.connected.contains(id));
    }

    /**
     * After a crash the store still lists old sessions as open, so an open session counts only while the cluster is
     * changing.
     */
    boolean mayBeReconnecting(long id) throws StoreException {
        boolean changing = !silent.isEmpty()
                || reports.stream().anyMatch(Report::draining)
                || node.members().isLosingANode();
        return changing && node.accounts().hasLogin(id);
    }
}
