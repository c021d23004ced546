package dev.plesio.server.world;

import dev.plesio.server.mail.Dispatch;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Outbox;
import dev.plesio.server.mail.Senders;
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
final class Mailroom {
    /** Minutes of ordinary traffic. Only a recipient that is out of reach for long lets this much pile up. */
    private static final int MAX_WAITING_BYTES = 1 << 20;

    /** With this much on its way to the connection, other players keep their letters and offer them again. */
    private static final int BUSY_BYTES = 256 << 10;

    record Bag(
            List<Luggage.Queued<Long, Letter>> toPlayers,
            List<Luggage.Queued<String, Letter>> toChannels,
            List<Senders.Bag<Long>> senders,
            Luggage.@Nullable Queued<Session, Letter> toClient,
            Backlog.@Nullable Bag backlog,
            long lastToClient,
            long lastDispatched) {}

    private final long id;
    private final Post post;
    private final Counters counters;
    private final Map<Long, Outbox<Letter>> toPlayers = new LinkedHashMap<>();
    private final Map<String, Outbox<Letter>> toChannels = new LinkedHashMap<>();
    private final Senders<Long> senders = new Senders<>();
    private @Nullable Outbox<Letter> toClient;
    private @Nullable Session client;
    private @Nullable Backlog backlog;
    private long lastToClient;
    private long lastDispatched;

    Mailroom(long id, Post post, Counters counters) {
        this.id = id;
        this.post = post;
        this.counters = counters;
    }

    /** From now on, letters for the client go to this session. It gets no earlier ones. */
    void open(Session session) {
        client = session;
        backlog = new Backlog();
        toClient = new Outbox<>(letters -> post.toConnection(session, new ToConnection.Letters(letters)));
    }

    /** The same, beginning with the letters after a number. Returns whether all of those are still there. */
    boolean resume(Session session, long after, long nowMs) {
        Backlog missed = backlog;
        open(session);
        if (missed == null) {
            return false;
        }
        backlog = missed;
        missed.confirm(after);
        missed.letters().forEach(letter -> Objects.requireNonNull(toClient).add(letter, nowMs));
        return missed.isWholeAfter(after);
    }

    /** The same, for a session whose earlier letters went through a Player that has lost its memory. */
    void reopen(Session session, long nowMs) {
        open(session);
        lastToClient = Math.max(lastToClient, Letter.numberBefore(nowMs));
        Objects.requireNonNull(backlog).forgetUpTo(lastToClient);
    }

    /** From now on, letters for the client wait for it to resume. */
    void suspend() {
        toClient = null;
    }

    /** From now on, letters for the client are dropped: the player is offline. */
    void close() {
        toClient = null;
        backlog = null;
    }

    /**
     * Sends the avatar's new dispatches, and tells its zone that they are in safe hands. For a lone new verdict that can
     * be left to the next commands. Returns the number of the last dispatch.
     */
    long dispatch(Avatar avatar, boolean commandsFollow, long nowMs) {
        List<Dispatch> dispatches = avatar.persona().sent().dispatches();
        int fresh = 0;
        boolean verdicts = true;
        for (Dispatch dispatch : dispatches) {
            verdicts &= dispatch.letter().kind() == Letter.Kind.VERDICT;
            if (dispatch.letter().number() > lastDispatched) {
                lastDispatched = dispatch.letter().number();
                fresh++;
                send(dispatch, nowMs);
            }
        }
        if (fresh > 0) {
            flush(nowMs);
        }
        if (!dispatches.isEmpty() && !(commandsFollow && verdicts && fresh == 1)) {
            post.toZone(avatar.zone(), new ToZone.Dispatched(id, lastDispatched));
        }
        return lastDispatched;
    }

    /** Takes letters, and acknowledgements of its own. */
    void receive(ToPlayer.Mail mail, long nowMs) {
        if (mail instanceof ToPlayer.Letters letters) {
            if (toClient != null && toClient.bytes() > BUSY_BYTES) {
                return;
            }
            long last = senders.take(letters.from(), letters.letters(), nowMs, letter -> tellClient(letter, nowMs));
            post.toPlayer(letters.from(), new ToPlayer.Received(id, last));
        } else if (mail instanceof ToPlayer.Received received) {
            Outbox.acknowledge(toPlayers, received.by(), received.number(), nowMs);
        } else if (mail instanceof ToPlayer.Published published) {
            Outbox.acknowledge(toChannels, published.channel(), published.number(), nowMs);
        }
    }

    void clientHas(long number) {
        if (backlog != null) {
            backlog.confirm(number);
        }
    }

    void connectionHas(long number, long nowMs) {
        if (toClient != null) {
            toClient.acknowledge(number, nowMs);
        }
    }

    void tellClient(Letter letter, long nowMs) {
        queueForClient(letter, nowMs);
        flush(nowMs);
    }

    private void flush(long nowMs) {
        if (toClient != null) {
            toClient.hurry(nowMs);
        }
    }

    private void queueForClient(Letter letter, long nowMs) {
        if (backlog != null) {
            Letter numbered = letter.after(lastToClient, nowMs);
            lastToClient = numbered.number();
            backlog.add(numbered);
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
                    .filter(outbox -> outbox.retryIfDue(nowMs))
                    .forEach(sent -> counters.count(Counters.Event.RETRIES));
        }
    }

    long retryMs() {
        if (toPlayers.isEmpty() && toChannels.isEmpty()) {
            return toClient == null ? Machine.NEVER : toClient.retryMs();
        }
        return outboxes().mapToLong(Outbox::retryMs).min().orElse(Machine.NEVER);
    }

    boolean isEmpty() {
        return toPlayers.isEmpty() && toChannels.isEmpty();
    }

    private void send(Dispatch dispatch, long nowMs) {
        String channel = dispatch.channel();
        if (channel != null) {
            add(outboxFor(channel), dispatch.letter(), nowMs);
        }
        for (long player : dispatch.players()) {
            if (player == id) {
                queueForClient(dispatch.letter(), nowMs);
            } else {
                add(outboxFor(player), dispatch.letter(), nowMs);
            }
        }
    }

    private void add(Outbox<Letter> outbox, Letter letter, long nowMs) {
        if (outbox.bytes() > MAX_WAITING_BYTES) {
            counters.overLimit(
                    Counters.Event.LETTERS_LOST,
                    "A player's message",
                    "it is dropped, since the character " + id + " holds 1 MiB for its recipient");
        } else {
            outbox.add(letter, nowMs);
        }
    }

    private Stream<Outbox<Letter>> outboxes() {
        return Stream.of(toPlayers.values().stream(), toChannels.values().stream(), Stream.ofNullable(toClient))
                .flatMap(Function.identity());
    }

    Bag pack() {
        return new Bag(
                Luggage.pack(toPlayers),
                Luggage.pack(toChannels),
                senders.pack(),
                toClient == null ? null : new Luggage.Queued<>(Objects.requireNonNull(client), toClient.pack()),
                backlog == null ? null : backlog.pack(),
                lastToClient,
                lastDispatched);
    }

    void unpack(Bag bag, long nowMs) {
        bag.toPlayers.forEach(queued -> outboxFor(queued.to()).unpack(queued.waiting(), nowMs));
        bag.toChannels.forEach(queued -> outboxFor(queued.to()).unpack(queued.waiting(), nowMs));
        senders.unpack(bag.senders);
        if (bag.toClient != null) {
            open(bag.toClient.to());
            Objects.requireNonNull(toClient).unpack(bag.toClient.waiting(), nowMs);
        }
        backlog = bag.backlog == null ? null : Backlog.of(bag.backlog);
        lastToClient = bag.lastToClient;
        lastDispatched = bag.lastDispatched;
    }

    private Outbox<Letter> outboxFor(long player) {
        return toPlayers.computeIfAbsent(
                player, to -> new Outbox<>(letters -> post.toPlayer(to, new ToPlayer.Letters(id, letters))));
    }

    private Outbox<Letter> outboxFor(String channel) {
        return toChannels.computeIfAbsent(
                channel, name -> new Outbox<>(letters -> post.toChannel(name, new ToChannel.Publish(id, letters))));
    }
}
