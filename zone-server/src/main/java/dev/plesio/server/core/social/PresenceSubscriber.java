package dev.plesio.server.core.social;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjLongConsumer;

/**
 * One player's remote broadcast list (presence subscriptions). It subscribes to the {@link PresencePublisher} of each
 * player on the list, and passes what has changed on to the client.
 *
 * @param toClient is given each message for the client, and the time
 */
public record PresenceSubscriber(
        PresenceSubscriber.State state, long id, MessageBus bus, ObjLongConsumer<ClientMessage> toClient) {
    /** Each renewal is answered, so this is also how long a lost presence goes uncorrected. */
    private static final long RENEW_MS = 3_000;

    private static final ClientMessage NONE_YET = ClientMessage.of(ClientMessage.Kind.OTHER, 0);

    public static final class State {
        private List<Long> following = List.of();

        /** The newest presence of each player that is followed. */
        private final Map<Long, ClientMessage> presences = new LinkedHashMap<>();

        private long dueMs = StateMachine.NEVER;
    }

    /** Follows these players from now on, and no others. Those that are dropped find out when the lease expires. */
    public void follow(List<Long> players, long nowMs) {
        if (players.equals(state.following)) {
            return;
        }
        Set<Long> wanted = Set.copyOf(players);
        for (long other : state.following) {
            if (!wanted.contains(other)) {
                state.presences.remove(other);
                Wire.Notice.Builder removed = Wire.Notice.newBuilder()
                        .setPresence(Wire.Presence.newBuilder().setId(other).setRemoved(true));
                toClient.accept(ClientMessage.of(ClientMessage.Kind.OTHER, nowMs, removed), nowMs);
            }
        }
        for (long other : players) {
            if (state.presences.putIfAbsent(other, NONE_YET) == null) {
                bus.toPlayer(other, new ToPlayer.Follow(id));
                state.dueMs = Math.min(state.dueMs, nowMs + RENEW_MS);
            }
        }
        state.following = players;
    }

    public void receive(ToPlayer.Presence message, long nowMs) {
        ClientMessage known = state.presences.get(message.id());
        ClientMessage presence = message.clientMessage();
        if (known != null && presence.sentMs() >= known.sentMs()) {
            state.presences.put(message.id(), presence);
            if (!Arrays.equals(presence.frame(), known.frame())) {
                toClient.accept(presence, nowMs);
            }
        }
    }

    /** For a client that has just logged in, and knows no presence. */
    public void resendAll(long nowMs) {
        state.presences.values().stream()
                .filter(presence -> presence.frame().length > 0)
                .forEach(presence -> toClient.accept(presence, nowMs));
    }

    public void renewIfDue(long nowMs) {
        if (state.dueMs <= nowMs) {
            state.dueMs = state.presences.isEmpty() ? StateMachine.NEVER : nowMs + RENEW_MS;
            state.presences.keySet().forEach(other -> bus.toPlayer(other, new ToPlayer.Follow(id)));
        }
    }

    /** After a migration it renews at once, to get any presence that was lost meanwhile. */
    public void resume(long nowMs) {
        state.dueMs = nowMs;
    }

    public long dueMs() {
        return state.dueMs;
    }
}
