package dev.plesio.server.core.messages;

import java.util.List;

/** What is sent to several event loops of a node at once. */
public sealed interface ToLoop permits ToReplica, ToLoop.ChannelMessages {
    /**
     * A channel's letters.
     *
     * @param previous the number of the letter before these, by which a loop knows that it has missed none
     */
    record ChannelMessages(String channel, long previous, List<ClientMessage> clientMessages) implements ToLoop {}
}
