package dev.plesio.server.core.zone.handoff;

import dev.plesio.game.Answer;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.reliable.ReliableSender;
import dev.plesio.server.core.reliable.RetryTimer;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Delivers commands and actor messages to one entity, once and in order, and holds them while the entity is between
 * zones. The subclass, {@link EntityTracker}, says where the entity is.
 *
 * <p>The entity carries the last sequence number that took effect of each of the two streams. So every report of a zone
 * is also an acknowledgement, and no hand-off can make a message run twice.
 */
public abstract class EntitySender {
    /** The shortest wait for a zone's answer. */
    public static final long RETRY_MS = 300;

    /** New commands are sent at once. The gateway's {@code PlayerLink} bounds their rate and their number. */
    private static final ReliableSender.Config COMMANDS =
            new ReliableSender.Config(RETRY_MS, Integer.MAX_VALUE, ReliableSender.MAX_BATCH_BYTES, Integer.MAX_VALUE);

    static final class State {
        private final ReliableSender<Command> commands = new ReliableSender<>(COMMANDS);
        private final ReliableSender<ActorMessage> actorMessages = new ReliableSender<>(ReliableEndpoint.STREAM);
        private long lastActorMessage;

        /** Kept apart from the entity, so that it need not travel with each move. */
        private Inventory inventory = Inventory.EMPTY;

        /** The acknowledgement of the avatar's client messages, which each batch of commands carries to the zone. */
        private long avatarMessagesAck;
    }

    final long id;
    final MessageBus bus;
    final Counters counters;
    private final State state;
    private final ReliableEndpoint endpoint;

    EntitySender(State state, long id, MessageBus bus, ReliableEndpoint endpoint, Counters counters) {
        this.state = state;
        this.id = id;
        this.bus = bus;
        this.endpoint = endpoint;
        this.counters = counters;
    }

    /** The newest state reported, also after the entity has left the world. */
    public abstract @Nullable EntityState entity();

    public abstract boolean isInWorld();

    /** Whether its zone has confirmed it. Only then is anything sent. */
    public abstract boolean isPlaced();

    /** Whether its removal is under way. */
    abstract boolean isLeaving();

    /** Whether every command has taken effect, and no removal is under way. */
    public boolean isIdle() {
        return state.commands.isEmpty() && !isLeaving();
    }

    /** Sends on those of the connection's commands that continue the sequence. Returns whether there were any. */
    public boolean submit(List<Command> commands, long nowMs) {
        EntityState entity = entity();
        if (entity == null || isLeaving()) {
            return false;
        }
        int before = state.commands.size();
        for (Command command : commands) {
            if (command.number() == entity.lastCommand() + state.commands.size() + 1) {
                state.commands.add(command);
            }
        }
        boolean anyNew = state.commands.size() > before;
        if (anyNew) {
            sendCommands(nowMs);
        }
        return anyNew;
    }

    /** Has the next commands tell the zone that the avatar's client messages up to this number have arrived. */
    public void piggybackAck(long number) {
        state.avatarMessagesAck = number;
    }

    /** Sends a message to the entity's rules. It takes effect once, or else whoever awaits a reply is told why not. */
    public void forward(ActorMessage.ForRule content, long nowMs) {
        enqueue(content, nowMs);
        sendActorMessages(nowMs);
    }

    public Inventory inventory() {
        return state.inventory;
    }

    /**
     * If this inventory is newer than the known one, sends it to the entity and returns true.
     *
     * @param answer the answer of the transaction that has changed it, which follows in the same batch
     */
    public boolean updateInventory(Inventory inventory, ActorMessage.@Nullable Reply answer, long nowMs) {
        boolean newer = inventory.version() > state.inventory.version();
        if (newer) {
            state.inventory = inventory;
            enqueue(new ActorMessage.InventoryUpdate(id, inventory), nowMs);
        }
        if (answer != null) {
            enqueue(answer, nowMs);
        }
        sendActorMessages(nowMs);
        return newer;
    }

    /**
     * Sends an actor message that changes nothing, and returns its sequence number. A report that acknowledges this
     * number must have been made after this call.
     */
    public long sendMarker(long nowMs) {
        forward(new ActorMessage.InventoryUpdate(id, state.inventory), nowMs);
        return state.lastActorMessage;
    }

    /** Whether the entity has taken the message that {@link #sendMarker} sent, or never will. */
    public boolean hasPassed(long marker) {
        EntityState entity = entity();
        return entity == null || entity.lastActorMessage() >= marker || state.actorMessages.isEmpty();
    }

    /** Forgets the commands and actor messages that the entity has taken. */
    void acknowledge(EntityState entity, long nowMs) {
        state.commands.acknowledge(entity.lastCommand(), nowMs);
        if (state.actorMessages.acknowledge(entity.lastActorMessage(), nowMs)) {
            // If part of the batch remains, the zone has skipped it.
            state.actorMessages.resend(nowMs);
        }
    }

    /**
     * Goes on after an acknowledgement. Commands that the zone has skipped, since the avatar was full, go again at the
     * next wake-up and not now, so that they carry the acknowledgement that makes room for them.
     */
    void sendRest(boolean commandsSkipped, long nowMs) {
        sendActorMessages(nowMs);
        if (commandsSkipped) {
            state.commands.resend(nowMs);
        }
    }

    void resendStreams(long nowMs) {
        state.commands.resend(nowMs);
        sendCommands(nowMs);
        state.actorMessages.resend(nowMs);
        sendActorMessages(nowMs);
    }

    void dropCommands() {
        state.commands.drain();
    }

    void bounceActorMessages(long nowMs) {
        state.actorMessages.drain().forEach(unsent -> endpoint.bounce(unsent.content(), Answer.Outcome.GONE, nowMs));
    }

    long streamsRetryMs() {
        return isPlaced() ? Math.min(state.commands.retryMs(), state.actorMessages.retryMs()) : RetryTimer.NEVER;
    }

    void retryStreams(long nowMs) {
        if (isPlaced() && state.actorMessages.checkTimeout(nowMs)) {
            counters.count(Counters.Event.RETRIES);
            sendActorMessages(nowMs);
        }
        if (isPlaced() && state.commands.checkTimeout(nowMs)) {
            counters.count(Counters.Event.RETRIES);
            sendCommands(nowMs);
        }
    }

    private void enqueue(ActorMessage.ForRule content, long nowMs) {
        EntityState entity = entity();
        if (entity == null || !isInWorld() || isLeaving()) {
            endpoint.bounce(content, Answer.Outcome.GONE, nowMs);
        } else if (state.actorMessages.isFull()) {
            counters.overLimit(
                    Counters.Event.LETTERS_LOST,
                    ReliableEndpoint.senderOf(content),
                    "its message is dropped, since 4 MiB wait for the entity " + id);
            endpoint.bounce(content, Answer.Outcome.FAILED, nowMs);
        } else {
            long previous = Math.max(state.lastActorMessage, entity.lastActorMessage());
            state.lastActorMessage = SequenceNumbers.next(previous, nowMs);
            state.actorMessages.add(new ActorMessage(state.lastActorMessage, content));
        }
    }

    private void sendCommands(long nowMs) {
        EntityState entity = entity();
        List<Command> batch = isPlaced() ? state.commands.poll(nowMs) : List.of();
        if (entity != null && !batch.isEmpty()) {
            bus.toZone(entity.zone(), new ToZone.Commands(id, entity.epoch(), batch, state.avatarMessagesAck));
        }
    }

    private void sendActorMessages(long nowMs) {
        EntityState entity = entity();
        List<ActorMessage> batch = isPlaced() ? state.actorMessages.poll(nowMs) : List.of();
        if (entity != null && !batch.isEmpty()) {
            bus.toZone(entity.zone(), new ToZone.Forward(id, entity.epoch(), batch));
        }
    }
}
