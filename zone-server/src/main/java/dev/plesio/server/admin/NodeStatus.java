package dev.plesio.server.admin;

import java.util.List;
import java.util.Map;

/**
 * What {@code /api/node} answers. The components' names are its JSON keys.
 *
 * @param ready whether the node is part of the cluster and takes clients
 * @param members the cluster addresses of the nodes that are up
 * @param zones the zones that are awake on this node
 * @param players the Player entities on this node, whichever node their clients are connected to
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
