package dev.plesio.bots.impact;

import dev.plesio.protocol.terrain.ZoneKey;
import java.util.ArrayList;
import java.util.List;

/** The nodes that have hosted one bot's socket, player actor or zone since just before the fault. Thread-safe. */
public final class NodeDependencies {
    /** A client that is changing nodes briefly has two sockets. */
    private final List<NodeSet> openSockets = new ArrayList<>();

    private NodeSet lastSockets = NodeSet.NONE;
    private NodeSet sockets = NodeSet.NONE;
    private NodeSet players = NodeSet.NONE;
    private NodeSet zones = NodeSet.NONE;

    NodeDependencies() {}

    public synchronized void socketOpened(NodeSet node) {
        openSockets.add(node);
    }

    public synchronized void socketClosed(NodeSet node) {
        openSockets.remove(node);
    }

    synchronized void played(Placement placement, long id, ZoneKey zone) {
        lastSockets = openSockets.stream().reduce(NodeSet.NONE, NodeSet::plus);
        sockets = sockets.plus(lastSockets);
        players = players.plus(placement.ofPlayer(id));
        zones = zones.plus(placement.ofZone(zone));
    }

    /** The nodes of the bot's sockets on its last frame. */
    synchronized NodeSet lastSockets() {
        return lastSockets;
    }

    synchronized NodeSet nodes() {
        return sockets.plus(players).plus(zones);
    }

    @Override
    public synchronized String toString() {
        return "socket on " + sockets + ", Player on " + players + ", zone on " + zones;
    }
}
