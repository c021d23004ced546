package dev.plesio.server.core.player;

import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.PendingClientMessage;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.reliable.ReliableReceiver;
import dev.plesio.server.core.reliable.ReliableSender;
import dev.plesio.server.core.runtime.ActorSnapshot;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One player's post. It sends what the avatar's zone dispatches to other players and to channels, and takes in what is
 * addressed to the client. The Player never moves, so a border makes no difference to the order of any of it.
 */
public final class PlayerMessaging {
    /** Minutes of ordinary traffic. Only a recipient that is out of reach for long lets this much pile up. */
    private static final int MAX_WAITING_BYTES = 1 << 20;

    /** With this much on its way to the connection, other players keep their letters and offer them again. */
    private static final int BUSY_BYTES = 256 << 10;

    public record Snapshot(
            List<ActorSnapshot.Queued<Long, ClientMessage>> toPlayers,
            List<ActorSnapshot.Queued<String, ClientMessage>> toChannels,
            List<ReliableReceiver.Snapshot<Long>> senders,
            ActorSnapshot.@Nullable Queued<Session, ClientMessage> toClient,
            ResumeBuffer.@Nullable Snapshot backlog,
            long lastToClient,
            long lastDispatched) {}

    private final long id;
    private final MessageBus bus;
    private final Counters counters;
    private final Map<Long, ReliableSender<ClientMessage>> toPlayers = new LinkedHashMap<>();
    private final Map<String, ReliableSender<ClientMessage>> toChannels = new LinkedHashMap<>();
    private final ReliableReceiver<Long> receiver = new ReliableReceiver<>();
    private @Nullable ReliableSender<ClientMessage> toClient;
    private @Nullable Session client;
    private @Nullable ResumeBuffer resumeBuffer;
    private long lastToClient;
    private long lastDispatched;

    PlayerMessaging(long id, MessageBus bus, Counters counters) {
        this.id = id;
        this.bus = bus;
        this.counters = counters;
    }

    /** From now on, letters for the client go to this session. It gets no earlier ones. */
    void open(Session session) {
        client = session;
        resumeBuffer = new ResumeBuffer();
        toClient = new ReliableSender<>(
                clientMessages -> bus.toConnection(session, new ToConnection.Messages(clientMessages)));
    }

    /** The same, beginning with the letters after a number. Returns whether all of those are still there. */
    boolean resume(Session session, long after, long nowMs) {
        ResumeBuffer missed = resumeBuffer;
        open(session);
        if (missed == null) {
            return false;
        }
        resumeBuffer = missed;
        missed.confirm(after);
        missed.clientMessages()
                .forEach(clientMessage -> Objects.requireNonNull(toClient).add(clientMessage, nowMs));
        return missed.isWholeAfter(after);
    }

    /** The same, for a session whose earlier letters went through a Player that has lost its memory. */
    void reopen(Session session, long nowMs) {
        open(session);
        lastToClient = Math.max(lastToClient, ClientMessage.numberBefore(nowMs));
        Objects.requireNonNull(resumeBuffer).forgetUpTo(lastToClient);
    }

    /** From now on, letters for the client wait for it to resume. */
    void suspend() {
        toClient = null;
    }

    /** From now on, letters for the client are dropped: the player is offline. */
    void close() {
        toClient = null;
        resumeBuffer = null;
    }

    /**
     * Sends the avatar's new dispatches, and tells its zone that they are in safe hands. For a lone new verdict that can
     * be left to the next commands. Returns the number of the last dispatch.
     */
    long dispatch(EntityState entity, boolean commandsFollow, long nowMs) {
        List<PendingClientMessage> pendingMessages = entity.gameplay().sent().pendingMessages();
        int fresh = 0;
        boolean verdicts = true;
        for (PendingClientMessage pending : pendingMessages) {
            verdicts &= pending.clientMessage().kind() == ClientMessage.Kind.VERDICT;
            if (pending.clientMessage().number() > lastDispatched) {
                lastDispatched = pending.clientMessage().number();
                fresh++;
                send(pending, nowMs);
            }
        }
        if (fresh > 0) {
            flush(nowMs);
        }
        if (!pendingMessages.isEmpty() && !(commandsFollow && verdicts && fresh == 1)) {
            bus.toZone(entity.zone(), new ToZone.Dispatched(id, lastDispatched));
        }
        return lastDispatched;
    }

    /** Takes letters, and acknowledgements of its own. */
    void receive(ToPlayer.ClientMessages clientMessages, long nowMs) {
        if (clientMessages instanceof ToPlayer.Messages messages) {
            if (toClient != null && toClient.bytes() > BUSY_BYTES) {
                return;
            }
            long last = receiver.take(
                    messages.from(),
                    messages.clientMessages(),
                    nowMs,
                    clientMessage -> tellClient(clientMessage, nowMs));
            bus.toPlayer(messages.from(), new ToPlayer.Received(id, last));
        } else if (clientMessages instanceof ToPlayer.Received received) {
            ReliableSender.acknowledge(toPlayers, received.by(), received.number(), nowMs);
        } else if (clientMessages instanceof ToPlayer.Published published) {
            ReliableSender.acknowledge(toChannels, published.channel(), published.number(), nowMs);
        }
    }

    void clientHas(long number) {
        if (resumeBuffer != null) {
            resumeBuffer.confirm(number);
        }
    }

    void connectionHas(long number, long nowMs) {
        if (toClient != null) {
            toClient.acknowledge(number, nowMs);
        }
    }

    public void tellClient(ClientMessage clientMessage, long nowMs) {
        queueForClient(clientMessage, nowMs);
        flush(nowMs);
    }

    private void flush(long nowMs) {
        if (toClient != null) {
            toClient.hurry(nowMs);
        }
    }

    private void queueForClient(ClientMessage clientMessage, long nowMs) {
        if (resumeBuffer != null) {
            ClientMessage numbered = clientMessage.after(lastToClient, nowMs);
            lastToClient = numbered.number();
            resumeBuffer.add(numbered);
            if (toClient != null) {
                toClient.queue(numbered);
            }
        }
    }

    /** Whether so much waits for the connection that the session must end, since none of it may be dropped. */
    boolean isClientBehind() {
        return toClient != null && toClient.bytes() > MAX_WAITING_BYTES;
    }

    void retry(long nowMs) {
        if (retryMs() <= nowMs) {
            outboxes()
                    .filter(sender -> sender.retryIfDue(nowMs))
                    .forEach(sent -> counters.count(Counters.Event.RETRIES));
        }
    }

    long retryMs() {
        if (toPlayers.isEmpty() && toChannels.isEmpty()) {
            return toClient == null ? StateMachine.NEVER : toClient.retryMs();
        }
        return outboxes().mapToLong(ReliableSender::retryMs).min().orElse(StateMachine.NEVER);
    }

    boolean isEmpty() {
        return toPlayers.isEmpty() && toChannels.isEmpty();
    }

    private void send(PendingClientMessage pending, long nowMs) {
        String channel = pending.channel();
        if (channel != null) {
            add(outboxFor(channel), pending.clientMessage(), nowMs);
        }
        for (long player : pending.players()) {
            if (player == id) {
                queueForClient(pending.clientMessage(), nowMs);
            } else {
                add(outboxFor(player), pending.clientMessage(), nowMs);
            }
        }
    }

    private void add(ReliableSender<ClientMessage> sender, ClientMessage clientMessage, long nowMs) {
        if (sender.bytes() > MAX_WAITING_BYTES) {
            counters.overLimit(
                    Counters.Event.LETTERS_LOST,
                    "A player's message",
                    "it is dropped, since the character " + id + " holds 1 MiB for its recipient");
        } else {
            sender.add(clientMessage, nowMs);
        }
    }

    private Stream<ReliableSender<ClientMessage>> outboxes() {
        return Stream.of(toPlayers.values().stream(), toChannels.values().stream(), Stream.ofNullable(toClient))
                .flatMap(Function.identity());
    }

    Snapshot pack() {
        return new Snapshot(
                ActorSnapshot.pack(toPlayers),
                ActorSnapshot.pack(toChannels),
                receiver.pack(),
                toClient == null ? null : new ActorSnapshot.Queued<>(Objects.requireNonNull(client), toClient.pack()),
                resumeBuffer == null ? null : resumeBuffer.pack(),
                lastToClient,
                lastDispatched);
    }

    void unpack(Snapshot snapshot, long nowMs) {
        snapshot.toPlayers.forEach(queued -> outboxFor(queued.to()).unpack(queued.waiting(), nowMs));
        snapshot.toChannels.forEach(queued -> outboxFor(queued.to()).unpack(queued.waiting(), nowMs));
        receiver.unpack(snapshot.senders);
        if (snapshot.toClient != null) {
            open(snapshot.toClient.to());
            Objects.requireNonNull(toClient).unpack(snapshot.toClient.waiting(), nowMs);
        }
        resumeBuffer = snapshot.backlog == null ? null : ResumeBuffer.of(snapshot.backlog);
        lastToClient = snapshot.lastToClient;
        lastDispatched = snapshot.lastDispatched;
    }

    private ReliableSender<ClientMessage> outboxFor(long player) {
        return toPlayers.computeIfAbsent(
                player,
                to -> new ReliableSender<>(
                        clientMessages -> bus.toPlayer(to, new ToPlayer.Messages(id, clientMessages))));
    }

    private ReliableSender<ClientMessage> outboxFor(String channel) {
        return toChannels.computeIfAbsent(
                channel,
                name -> new ReliableSender<>(
                        clientMessages -> bus.toChannel(name, new ToChannel.Publish(id, clientMessages))));
    }
}
