package dev.plesio.server.core.zone.handoff;

import dev.plesio.game.Answer;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.reliable.ReliableSender;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import java.util.List;

/**
 * Delivers commands and actor messages to one entity, once and in order. It holds them until its {@link EntityTracker}
 * says where the entity is.
 *
 * <p>The entity carries the last sequence number that took effect of each of the two streams. So every report of a zone
 * is also an acknowledgement, and no hand-off can make a message run twice.
 */
record EntitySender(State state, MessageBus bus, ReliableEndpoint endpoint, Counters counters) {
    /** New commands are sent at once. The gateway's {@code PlayerLink} bounds their rate and their number. */
    private static final ReliableSender.Config COMMANDS = new ReliableSender.Config(
            EntityTracker.RETRY_MS, Integer.MAX_VALUE, ReliableSender.MAX_BATCH_BYTES, Integer.MAX_VALUE);

    static final class State {
        private final ReliableSender<Command> commands = new ReliableSender<>(COMMANDS);
        private final ReliableSender<ActorMessage> actorMessages = new ReliableSender<>(ReliableEndpoint.STREAM);
        private long lastActorMessage;

        /** The acknowledgement of the avatar's client messages, which each batch of commands carries to the zone. */
        private long avatarMessagesAck;
    }

    /** Queues those of the commands that continue the entity's sequence. Returns whether there were any. */
    boolean queueCommands(List<Command> commands, EntityState entity) {
        int before = state.commands.size();
        for (Command command : commands) {
            if (command.number() == entity.lastCommand() + state.commands.size() + 1) {
                state.commands.add(command);
            }
        }
        return state.commands.size() > before;
    }

    void queueActorMessage(ActorMessage.ForRule content, EntityState entity, long nowMs) {
        if (state.actorMessages.isFull()) {
            counters.overLimit(
                    Counters.Event.LETTERS_LOST,
                    ReliableEndpoint.senderOf(content),
                    "its message is dropped, since 4 MiB wait for the entity " + entity.id());
            endpoint.bounce(content, Answer.Outcome.FAILED, nowMs);
            return;
        }
        long previous = Math.max(state.lastActorMessage, entity.lastActorMessage());
        state.lastActorMessage = SequenceNumbers.next(previous, nowMs);
        state.actorMessages.add(new ActorMessage(state.lastActorMessage, content));
    }

    void piggybackAck(long number) {
        state.avatarMessagesAck = number;
    }

    boolean hasCommands() {
        return !state.commands.isEmpty();
    }

    boolean hasActorMessages() {
        return !state.actorMessages.isEmpty();
    }

    long lastActorMessage() {
        return state.lastActorMessage;
    }

    void dropCommands() {
        state.commands.drain();
    }

    /** Tells whoever awaits a reply from the entity that it is gone. */
    void bounceActorMessages(long nowMs) {
        state.actorMessages.drain().forEach(unsent -> endpoint.bounce(unsent.content(), Answer.Outcome.GONE, nowMs));
    }

    /** Forgets what has taken effect in this state of the entity. */
    void acknowledge(EntityState entity, long nowMs) {
        state.commands.acknowledge(entity.lastCommand(), nowMs);
        if (state.actorMessages.acknowledge(entity.lastActorMessage(), nowMs)) {
            // If part of the batch remains, the zone has skipped it.
            state.actorMessages.resend(nowMs);
        }
    }

    /** Makes the unacknowledged commands due again. */
    void rewindCommands(long nowMs) {
        state.commands.resend(nowMs);
    }

    void rewindActorMessages(long nowMs) {
        state.actorMessages.resend(nowMs);
    }

    long retryMs() {
        return Math.min(state.commands.retryMs(), state.actorMessages.retryMs());
    }

    void retryIfDue(EntityState entity, long nowMs) {
        if (state.actorMessages.checkTimeout(nowMs)) {
            counters.count(Counters.Event.RETRIES);
            sendActorMessages(entity, nowMs);
        }
        if (state.commands.checkTimeout(nowMs)) {
            counters.count(Counters.Event.RETRIES);
            sendCommands(entity, nowMs);
        }
    }

    /** Sends the commands that are due to the zone that has confirmed this state. */
    void sendCommands(EntityState entity, long nowMs) {
        List<Command> batch = state.commands.poll(nowMs);
        if (!batch.isEmpty()) {
            bus.toZone(entity.zone(), new ToZone.Commands(entity.id(), entity.epoch(), batch, state.avatarMessagesAck));
        }
    }

    void sendActorMessages(EntityState entity, long nowMs) {
        List<ActorMessage> batch = state.actorMessages.poll(nowMs);
        if (!batch.isEmpty()) {
            bus.toZone(entity.zone(), new ToZone.Forward(entity.id(), entity.epoch(), batch));
        }
    }
}
