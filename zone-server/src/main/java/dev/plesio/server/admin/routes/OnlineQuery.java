package dev.plesio.server.admin.routes;

import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.core.player.PlayerSummary;
import dev.plesio.server.core.session.ConnectionAdmin;
import dev.plesio.server.sql.StoreException;
import java.util.List;

/**
 * Asks a node which of some characters have their actor or their connection there. A player's actor and its connection
 * are often on different nodes.
 */
record OnlineQuery(List<Long> ids) implements NodeQuery<OnlineQuery.Answer> {
    enum Status {
        ONLINE,
        LINGERING,
        OFFLINE,

        /** It is logged in according to the store, but may be on a silent node, or changing nodes. */
        UNKNOWN
    }

    /**
     * @param connected those whose sockets are on this node
     * @param playing those in the world whose actor considers them connected
     * @param lingering the others in the world
     */
    record Answer(List<Long> connected, List<Long> playing, List<Long> lingering, boolean draining) {}

    /** The answers of all nodes together. */
    record Online(AdminContext node, List<Answer> answers, List<String> silent) {
        Status statusOf(long id) throws StoreException {
            if (isConnected(id)) {
                return Status.ONLINE;
            }
            if (answers.stream().anyMatch(answer -> answer.lingering.contains(id))) {
                return Status.LINGERING;
            }
            if (mayBeReconnecting(id)) {
                return Status.UNKNOWN;
            }
            return answers.stream().anyMatch(answer -> answer.playing.contains(id)) ? Status.ONLINE : Status.OFFLINE;
        }

        boolean isConnected(long id) {
            return answers.stream().anyMatch(answer -> answer.connected.contains(id));
        }

        /**
         * After a crash the store still lists old sessions as open, so an open session counts only while the cluster is
         * changing.
         */
        boolean mayBeReconnecting(long id) throws StoreException {
            boolean changing = !silent.isEmpty()
                    || answers.stream().anyMatch(Answer::draining)
                    || node.cluster().adminRpc().isLosingANode();
            return changing && node.accounts().hasLogin(id);
        }
    }

    static Online askAll(AdminContext node, ScatterGather scatterGather, List<Long> ids) {
        ScatterGather.Answers<Answer> gathered = scatterGather.ask(new OnlineQuery(ids));
        return new Online(node, gathered.answers().toList(), gathered.silent());
    }

    @Override
    public Answer answer(AdminContext node) {
        return answer(node, summaries(node));
    }

    List<PlayerSummary> summaries(AdminContext node) {
        return node.actors().players(ids, (player, nowMs) -> player.summary());
    }

    Answer answer(AdminContext node, List<PlayerSummary> players) {
        return new Answer(
                node.onGatewayThreads((loop, nowMs) -> ConnectionAdmin.connected(loop, ids)).stream()
                        .flatMap(List::stream)
                        .toList(),
                idsOf(players, true),
                idsOf(players, false),
                node.stopping().getAsBoolean());
    }

    private static List<Long> idsOf(List<PlayerSummary> players, boolean connected) {
        return players.stream()
                .filter(player -> player.connected() == connected)
                .map(player -> player.entity().id())
                .toList();
    }
}
