package dev.plesio.server.core.messages;

import java.util.List;

/** Messages for gateway loops. One copy goes to a node, which hands it to each of its loops that subscribes. */
public sealed interface ToLoop permits ToReplica, ToLoop.ChannelMessages {
    /**
     * Messages of a channel, in order.
     *
     * @param previous the sequence number of the message before these, by which a loop detects a gap
     */
    record ChannelMessages(String channel, long previous, List<ClientMessage> clientMessages) implements ToLoop {}
}
