package dev.plesio.server.core.social;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.player.PlayerMessaging;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One player's remote list and groups, and what its client has been told of them. The connection sees to the global list. */
public final class PresenceSubscriber {
    /** Each renewal is answered, so this is also how long a lost presence goes uncorrected. */
    private static final long RENEW_MS = 3_000;

    private static final int MAX_REMEMBERED_GROUPS = 64;

    public record Snapshot(
            GameplayState.Lists current, List<ToPlayer.Presence> following, List<ActorMessage.GroupUpdate> groups) {}

    private final long id;
    private final MessageBus bus;
    private final PlayerMessaging messaging;
    private final Map<Long, ToPlayer.Presence> following = new LinkedHashMap<>();
    private final Map<ActorAddress.OfGroup, ClientMessage> groups = new LinkedHashMap<>();
    private GameplayState.Lists current = GameplayState.Lists.NONE;
    private long renewMs = StateMachine.NEVER;

    public PresenceSubscriber(long id, MessageBus bus, PlayerMessaging messaging) {
        this.id = id;
        this.bus = bus;
        this.messaging = messaging;
    }

    /** Brings the list in line with what the rules have decided. */
    public void become(GameplayState.Lists lists, long nowMs) {
        if (!lists.following().equals(current.following())) {
            follow(new LinkedHashSet<>(lists.following()), nowMs);
        }
        current = lists;
    }

    public void hear(ToPlayer.Presence presence, long nowMs) {
        ToPlayer.Presence known = following.get(presence.id());
        if (known != null
                && presence.clientMessage().sentMs() >= known.clientMessage().sentMs()) {
            following.put(presence.id(), presence);
            if (!Arrays.equals(
                    presence.clientMessage().frame(), known.clientMessage().frame())) {
                messaging.tellClient(presence.clientMessage(), nowMs);
            }
        }
    }

    public void hear(ActorMessage.GroupUpdate news, long nowMs) {
        groups.remove(news.group());
        if (news.member() && groups.size() < MAX_REMEMBERED_GROUPS) {
            groups.put(news.group(), news.clientMessage());
        }
        messaging.tellClient(news.clientMessage(), nowMs);
    }

    /** For a client that knows nothing of them. */
    public void retell(long nowMs) {
        following.values().stream()
                .map(ToPlayer.Presence::clientMessage)
                .filter(clientMessage -> clientMessage.frame().length > 0)
                .forEach(clientMessage -> messaging.tellClient(clientMessage, nowMs));
        groups.values().forEach(clientMessage -> messaging.tellClient(clientMessage, nowMs));
    }

    public void renewIfDue(long nowMs) {
        if (renewMs <= nowMs) {
            renewMs = following.isEmpty() ? StateMachine.NEVER : nowMs + RENEW_MS;
            following.keySet().forEach(other -> bus.toPlayer(other, new ToPlayer.Follow(id)));
        }
    }

    public List<ActorAddress.OfGroup> groups() {
        return List.copyOf(groups.keySet());
    }

    public long renewMs() {
        return renewMs;
    }

    private void follow(Set<Long> wanted, long nowMs) {
        for (long other : current.following()) {
            if (!wanted.contains(other)) {
                following.remove(other);
                tell(
                        Wire.Notice.newBuilder()
                                .setPresence(
                                        Wire.Presence.newBuilder().setId(other).setRemoved(true)),
                        nowMs);
            }
        }
        for (long other : wanted) {
            if (!following.containsKey(other)) {
                following.put(other, new ToPlayer.Presence(other, ClientMessage.of(ClientMessage.Kind.OTHER, 0)));
                bus.toPlayer(other, new ToPlayer.Follow(id));
                renewMs = Math.min(renewMs, nowMs + RENEW_MS);
            }
        }
    }

    private void tell(Wire.Notice.Builder notice, long nowMs) {
        messaging.tellClient(ClientMessage.of(ClientMessage.Kind.OTHER, nowMs, notice), nowMs);
    }

    public Snapshot pack() {
        return new Snapshot(
                current,
                List.copyOf(following.values()),
                groups.entrySet().stream()
                        .map(group -> new ActorMessage.GroupUpdate(group.getKey(), true, group.getValue()))
                        .toList());
    }

    public void unpack(Snapshot snapshot, long nowMs) {
        current = snapshot.current;
        snapshot.following.forEach(presence -> following.put(presence.id(), presence));
        snapshot.groups.forEach(news -> groups.put(news.group(), news.clientMessage()));
        renewMs = nowMs;
    }
}
