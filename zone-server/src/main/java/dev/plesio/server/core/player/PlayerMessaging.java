package dev.plesio.server.core.player;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.messages.PendingClientMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.reliable.ReliableReceiver;
import dev.plesio.server.core.reliable.ReliableSender;
import dev.plesio.server.core.reliable.ReplayBuffer;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Routes one player's reliable {@link ClientMessage}s. It takes them from the avatar, from other players and from the
 * rest of the {@link PlayerActor}, and sends them to the client, to other players or to channels. Each of those hops
 * is a reliable stream. The player actor stays where it is when the avatar crosses a border, so a hand-off cannot
 * reorder any of them.
 */
record PlayerMessaging(
        PlayerMessaging.State state, long id, MessageBus bus, ReliableEndpoint endpoint, Counters counters) {
    private static final long RETRY_MS = 300;

    /** Minutes of ordinary traffic. Only a connection that is unreachable for a long time lets this much pile up. */
    private static final int MAX_WAITING_BYTES = 1 << 20;

    /** The client is waiting for verdicts, so up to three small messages go without waiting for each other. */
    private static final ReliableSender.Config TO_CLIENT =
            new ReliableSender.Config(RETRY_MS, 3, 4_096, MAX_WAITING_BYTES);

    /** Backpressure: while this much waits for the connection, other players' messages are not acknowledged. */
    private static final int BUSY_BYTES = 256 << 10;

    /** Half of what may wait for a connection, so that a resume can queue all of it at once. */
    private static final int RESUME_BYTES = 512 << 10;

    /** All that migrates with the player. */
    static final class State {
        private final ReliableReceiver fromAvatar = new ReliableReceiver();

        /** Null while the client has no connection. */
        private @Nullable Session session;

        /** The stream to that session, and empty without one. */
        private ReliableSender<ClientMessage> toClient = new ReliableSender<>(TO_CLIENT);

        /**
         * The messages that the client is not known to have read. The connection's acknowledgement does not prove that
         * much, since the socket may break after it; the client's next pong does. Null while the player is offline, so
         * that no client can resume.
         */
        private @Nullable ReplayBuffer<ClientMessage> resumeBuffer;

        private long lastToClient;
    }

    /** From now on, messages for the client go to this session. It gets no earlier ones. */
    void open(Session session) {
        connect(session);
        state.resumeBuffer = new ReplayBuffer<>(RESUME_BYTES, 0);
    }

    /** Like {@link #open}, for a session whose earlier messages were lost in a crash of this actor. */
    void reopen(Session session, long nowMs) {
        state.lastToClient = Math.max(state.lastToClient, SequenceNumbers.before(nowMs));
        connect(session);
        state.resumeBuffer = new ReplayBuffer<>(RESUME_BYTES, state.lastToClient);
    }

    /** Like {@link #open}, but first sends the messages after {@code lastRead}. Returns false if some are lost. */
    boolean resumeSession(Session session, long lastRead, long nowMs) {
        ReplayBuffer<ClientMessage> buffer = state.resumeBuffer;
        if (buffer == null) {
            open(session);
            return false;
        }
        buffer.acknowledge(lastRead);
        connect(session);
        buffer.after(lastRead).forEach(state.toClient::add);
        flushToClient(nowMs);
        return buffer.isCompleteAfter(lastRead);
    }

    /** From now on, messages for the client go to this session, or with null wait for it to resume. */
    void connect(@Nullable Session session) {
        state.session = session;
        state.toClient = new ReliableSender<>(TO_CLIENT);
    }

    /** From now on, messages for the client are dropped: the player is offline. */
    void close() {
        connect(null);
        state.resumeBuffer = null;
    }

    void tellClient(Wire.Notice.Builder notice, long nowMs) {
        tellClient(ClientMessage.of(ClientMessage.Kind.OTHER, nowMs, notice), nowMs);
    }

    void tellClient(ClientMessage message, long nowMs) {
        queueForClient(message, nowMs);
        flushToClient(nowMs);
    }

    /**
     * Sends on the new messages that the avatar's rules have sent, and acknowledges them to its zone. If the only new
     * one is a verdict and more commands are expected, those carry the acknowledgement instead.
     *
     * @return the number to acknowledge
     */
    long takeFromEntity(EntityState entity, boolean commandsFollow, long nowMs) {
        List<PendingClientMessage> pending = entity.gameplay().sent().pendingMessages();
        if (!pending.isEmpty()) {
            List<PendingClientMessage> fresh = state.fromAvatar.accept(pending);
            for (int i = 0; i < fresh.size(); i++) {
                route(fresh.get(i), nowMs);
            }
            flushToClient(nowMs);
            if (!commandsFollow || fresh.size() != 1 || !areVerdicts(pending)) {
                bus.toZone(entity.zone(), new ToZone.AvatarMessagesAck(id, state.fromAvatar.last()));
            }
        }
        return state.fromAvatar.last();
    }

    /** Whether these are another player's messages for the client, which its connection has no room for now. */
    boolean isTooBusyFor(ToAnyActor message) {
        return state.toClient.bytes() > BUSY_BYTES
                && message instanceof ToAnyActor.Messages batch
                && batch.from() instanceof ActorAddress.OfPlayer
                && batch.actorMessages().stream().anyMatch(sent -> sent.content() instanceof ActorMessage.ForClient);
    }

    /** The connection has the messages up to this number, so they need not be repeated to it. */
    void acknowledgeByConnection(long number, long nowMs) {
        if (state.toClient.acknowledge(number, nowMs)) {
            flushToClient(nowMs);
        }
    }

    /** The client has read the messages up to this number, so no resume will need them. */
    void acknowledgeByClient(long number) {
        if (state.resumeBuffer != null) {
            state.resumeBuffer.acknowledge(number);
        }
    }

    /** Whether so much waits for the connection that the session must end, since none of it may be dropped. */
    boolean isClientBehind() {
        return state.toClient.isFull();
    }

    /** When to call {@link #retryIfDue}. */
    long retryMs() {
        return state.toClient.retryMs();
    }

    void retryIfDue(long nowMs) {
        if (state.toClient.checkTimeout(nowMs)) {
            counters.count(Counters.Event.RETRIES);
            flushToClient(nowMs);
        }
    }

    /** Sends everything that is unacknowledged again, as the answers may have been lost in a migration. */
    void resume(long nowMs) {
        state.toClient.resend(nowMs);
        flushToClient(nowMs);
    }

    private static boolean areVerdicts(List<PendingClientMessage> messages) {
        for (int i = 0; i < messages.size(); i++) {
            if (messages.get(i).clientMessage().kind() != ClientMessage.Kind.VERDICT) {
                return false;
            }
        }
        return true;
    }

    private void route(PendingClientMessage pending, long nowMs) {
        if (pending.channel() != null) {
            send(new ActorAddress.OfChannel(pending.channel()), pending, nowMs);
        }
        for (long player : pending.players()) {
            if (player == id) {
                queueForClient(pending.clientMessage(), nowMs);
            } else {
                send(new ActorAddress.OfPlayer(player), pending, nowMs);
            }
        }
    }

    private void send(ActorAddress to, PendingClientMessage pending, long nowMs) {
        endpoint.send(new Envelope(to, new ActorMessage.ForClient(pending.clientMessage(), pending.rule())), nowMs);
    }

    /** Messages from all sources are numbered anew, to make one stream. */
    private void queueForClient(ClientMessage message, long nowMs) {
        if (state.resumeBuffer != null) {
            ClientMessage numbered = message.after(state.lastToClient, nowMs);
            state.lastToClient = numbered.number();
            state.resumeBuffer.add(numbered);
            if (state.session != null) {
                state.toClient.add(numbered);
            }
        }
    }

    private void flushToClient(long nowMs) {
        List<ClientMessage> batch = state.toClient.poll(nowMs);
        if (state.session != null && !batch.isEmpty()) {
            bus.toConnection(state.session, new ToConnection.Messages(batch));
        }
    }
}
