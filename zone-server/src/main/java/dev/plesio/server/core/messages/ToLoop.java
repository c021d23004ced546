package dev.plesio.server.core.messages;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.replication.Update;
import java.util.List;

/** Messages for gateway loops. One copy goes to a node, which hands it to each of its loops that subscribes. */
public sealed interface ToLoop
        permits ToReplica, ToLoop.FarUpdate, ToLoop.SolidUpdate, ToLoop.ChannelMessages, ToLoop.WorldState {
    /** A delta, snapshot or heartbeat of a zone's solid entities. */
    record SolidUpdate(ZoneKey zone, Update<SolidEntry> update) implements ToLoop {}

    /**
     * Messages of a channel, in order.
     *
     * @param previous the sequence number of the message before these, by which a loop detects a gap
     */
    record ChannelMessages(String channel, long previous, List<ClientMessage> clientMessages) implements ToLoop {}

    /** A delta, snapshot or heartbeat of those entities of a zone that are seen from afar. */
    record FarUpdate(ZoneKey zone, Update<ToReplica.Entry> update) implements ToLoop {}

    /** A world-wide state, whole. A snapshot without one means that its save cannot be loaded. */
    record WorldState(String type, Update<EncodedMessage> update) implements ToLoop {}
}
