package dev.plesio.server.core.social;

import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;

/**
 * Passes the updates of a player's groups on to its client, and keeps each group's newest for the next login.
 *
 * @param toClient is given each message for the client, and the time
 */
public record GroupViewCache(
        GroupViewCache.State state, long id, ObjLongConsumer<ClientMessage> toClient, Counters counters) {
    private static final int MAX_GROUPS = 64;

    public static final class State {
        private final Map<ActorAddress.OfGroup, ClientMessage> views = new LinkedHashMap<>();
    }

    public void receive(ActorMessage.GroupUpdate update, long nowMs) {
        ActorAddress.OfGroup group = update.group();
        state.views.remove(group);
        if (update.member() && state.views.size() < MAX_GROUPS) {
            state.views.put(group, update.clientMessage());
        } else if (update.member()) {
            counters.logOverLimit(
                    ReliableEndpoint.senderOf(update),
                    "the group " + group + " is not shown again at a login, since the character " + id + " is in "
                            + MAX_GROUPS + " groups");
        }
        toClient.accept(update.clientMessage(), nowMs);
    }

    /** For a client that has just logged in, and knows no group. */
    public void resendAll(long nowMs) {
        state.views.values().forEach(view -> toClient.accept(view, nowMs));
    }

    public List<ActorAddress.OfGroup> groups() {
        return List.copyOf(state.views.keySet());
    }
}
