package dev.plesio.server.admin;

import java.util.List;
import java.util.Map;

/**
 * The answer of {@code /api/node}. The component names are its JSON keys.
 *
 * @param ready whether the node is part of the cluster and accepts clients
 * @param members the cluster addresses of the nodes that are up
 * @param zones the zones that are awake on this node
 * @param players the player actors on this node, whichever node their clients are connected to
 * @param connections the sockets on this node's game port
 */
public record NodeStatus(
        boolean ready,
        Game game,
        List<String> members,
        int zones,
        int players,
        int connections,
        Map<String, Long> counters) {
    /** The game that this node runs. */
    public record Game(String name, int version) {}
}
