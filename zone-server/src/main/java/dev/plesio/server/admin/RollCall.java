package dev.plesio.server.admin;

import dev.plesio.server.connection.Intercom;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.world.Portrait;
import java.util.List;

/** Asks a node which of some characters it has in the world, or has a connection of. The two are often on different nodes. */
record RollCall(List<Long> ids) implements Query<RollCall.Answer> {
    enum Status {
        ONLINE,
        LINGERING,
        OFFLINE,

        /** It has a login, and may be on a silent node or on its way between two. */
        UNKNOWN
    }

    /**
     * @param connected those whose sockets are on this node
     * @param playing those in the world whose Player takes them to be connected
     * @param lingering the others in the world
     */
    record Answer(List<Long> connected, List<Long> playing, List<Long> lingering, boolean draining) {}

    /** What all the nodes have said. */
    record Attendance(Premises self, List<Answer> answers, List<String> silent) {
        Status statusOf(long id) throws StoreException {
            if (isConnected(id)) {
                return Status.ONLINE;
            }
            if (answers.stream().anyMatch(answer -> answer.lingering.contains(id))) {
                return Status.LINGERING;
            }
            if (mayBeOnItsWay(id)) {
                return Status.UNKNOWN;
            }
            return answers.stream().anyMatch(answer -> answer.playing.contains(id)) ? Status.ONLINE : Status.OFFLINE;
        }

        boolean isConnected(long id) {
            return answers.stream().anyMatch(answer -> answer.connected.contains(id));
        }

        /** A crash leaves its logins open in the store, so one proves nothing once the cluster has settled. */
        boolean mayBeOnItsWay(long id) throws StoreException {
            boolean unsettled = !silent.isEmpty()
                    || answers.stream().anyMatch(Answer::draining)
                    || self.membership().hotline().isLosingANode();
            return unsettled && self.store().directory().hasLogin(id);
        }
    }

    static Attendance take(Premises self, Canvass canvass, List<Long> ids) throws Problem {
        Canvass.Returns<Answer> returns = canvass.ask(new RollCall(ids));
        return new Attendance(self, returns.answers().toList(), returns.silent());
    }

    @Override
    public Class<Answer> answerType() {
        return Answer.class;
    }

    @Override
    public Answer answer(Premises node) {
        return answer(node, portraits(node));
    }

    List<Portrait> portraits(Premises node) {
        return node.membership().inspector().players(ids, (player, nowMs) -> player.portrait());
    }

    Answer answer(Premises node, List<Portrait> players) {
        return new Answer(
                node.onLoops((loop, nowMs) -> Intercom.connected(loop, ids)).stream()
                        .flatMap(List::stream)
                        .toList(),
                idsOf(players, true),
                idsOf(players, false),
                node.stopping().getAsBoolean());
    }

    private static List<Long> idsOf(List<Portrait> players, boolean connected) {
        return players.stream()
                .filter(player -> player.connected() == connected)
                .map(player -> player.avatar().id())
                .toList();
    }
}
