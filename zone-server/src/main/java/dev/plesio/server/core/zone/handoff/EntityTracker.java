package dev.plesio.server.core.zone.handoff;

import dev.plesio.game.Answer;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToPlayer;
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
 * Knows which zone has one entity, and is the only one that may create it. A player's tracker is part of its
 * {@code PlayerActor}; an NPC's is in the zone that spawned it. The tracker has three jobs:
 *
 * <ul>
 *   <li>It follows the entity through hand-offs, from the reports that zones send (see {@link Location}).
 *   <li>It delivers commands and actor messages to the entity once and in order, and holds them while the entity is
 *       between zones. The entity carries the last sequence number that took effect of each of the two streams, so
 *       every report is also an acknowledgement, and no hand-off can make a message run twice.
 *   <li>It keeps the entity from being lost or doubled by a crash. If a zone has lost the entity, the tracker puts the
 *       last reported state back. If two zones have it, the copy with the higher epoch wins and the other is removed.
 *       If the higher epoch belongs to an outdated copy, the tracker restores its own under an epoch above that.
 * </ul>
 */
public final class EntityTracker {
    /** The shortest wait for a zone's answer. */
    public static final long RETRY_MS = 300;

    /** New commands are sent at once. The gateway's {@code PlayerLink} bounds their rate and their number. */
    private static final ReliableSender.Config COMMANDS =
            new ReliableSender.Config(RETRY_MS, Integer.MAX_VALUE, ReliableSender.MAX_BATCH_BYTES, Integer.MAX_VALUE);

    /**
     * Where the entity is, as far as the tracker knows.
     *
     * <pre>
     *          sentToZone                 confirmedByZone
     * NOWHERE ------------> ARRIVING -----------------------> PLACED
     *                          |     <----- sentToZone ------   |
     *                          | removalRequested               | removalRequested
     *                          v          confirmedByZone       v
     *               LEAVING_ON_ARRIVAL ---------------------> LEAVING
     *                                  <--- sentToZone ------
     * </pre>
     *
     * <p>A zone's {@link ToPlayer.Gone} leads from any of them to {@code NOWHERE}. A tracker that has restarted also
     * goes from {@code NOWHERE} straight to {@code PLACED}, when a zone reports the entity.
     */
    enum Location {
        /** No zone has it: it was never created, or its removal is confirmed. */
        NOWHERE,
        /** It is on its way to a zone. The tracker repeats {@link ToZone.Admit}, and holds commands and messages. */
        ARRIVING,
        /** Its zone has confirmed it. Commands and messages are sent there. */
        PLACED,
        /** It is on its way to a zone, and is to be removed there. The tracker repeats {@link ToZone.Remove}. */
        LEAVING_ON_ARRIVAL,
        /** Its zone has confirmed it, and the tracker repeats {@link ToZone.Remove}. */
        LEAVING;

        /** The tracker has placed or restored the entity, or a zone has handed it off. */
        Location sentToZone() {
            return isLeaving() ? LEAVING_ON_ARRIVAL : ARRIVING;
        }

        Location confirmedByZone() {
            return isLeaving() ? LEAVING : PLACED;
        }

        Location removalRequested() {
            return switch (this) {
                case ARRIVING -> LEAVING_ON_ARRIVAL;
                case PLACED -> LEAVING;
                case NOWHERE, LEAVING_ON_ARRIVAL, LEAVING -> this;
            };
        }

        boolean isConfirmed() {
            return this == PLACED || this == LEAVING;
        }

        boolean isLeaving() {
            return this == LEAVING_ON_ARRIVAL || this == LEAVING;
        }
    }

    /** All that migrates with the tracker's actor. */
    public static final class State {
        private Location location = Location.NOWHERE;

        /** The newest state reported. It is null only before the entity has first been anywhere. */
        private @Nullable EntityState entity;

        /** Kept apart from the entity, so that it need not travel with each move. */
        private Inventory inventory = Inventory.EMPTY;

        /** Which run of the zone has confirmed {@link #entity}; zero if none has. */
        private long zoneIncarnation;

        /** Repeats {@link ToZone.Admit} or {@link ToZone.Remove}. */
        private final RetryTimer requestTimer = new RetryTimer(RETRY_MS);

        private final ReliableSender<Command> commands = new ReliableSender<>(COMMANDS);
        private final ReliableSender<ActorMessage> actorMessages = new ReliableSender<>(ReliableEndpoint.STREAM);
        private long lastActorMessage;

        /** Whether the removal under way is that of a stray copy, for which the game's leave rule does not run. */
        private boolean removesStray;

        /** The acknowledgement of the avatar's client messages, which each batch of commands carries to the zone. */
        private long avatarMessagesAck;
    }

    private final State state;
    private final long id;
    private final MessageBus bus;
    private final ReliableEndpoint endpoint;
    private final Counters counters;

    public EntityTracker(State state, long id, MessageBus bus, ReliableEndpoint endpoint, Counters counters) {
        this.state = state;
        this.id = id;
        this.bus = bus;
        this.endpoint = endpoint;
        this.counters = counters;
    }

    /** The newest state reported, also after the entity has left the world. */
    public @Nullable EntityState entity() {
        return state.entity;
    }

    public boolean isInWorld() {
        return state.location != Location.NOWHERE;
    }

    /** Whether its zone has confirmed it. */
    public boolean isPlaced() {
        return state.location.isConfirmed();
    }

    /** Whether every command has taken effect, and no removal is under way. */
    public boolean isIdle() {
        return state.commands.isEmpty() && !state.location.isLeaving();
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

    /** Puts the entity into the zone that it names. If that zone has it already, nothing changes there. */
    public void place(EntityState entity, long nowMs) {
        removeSuperseded(entity);
        adopt(entity, state.location.sentToZone(), nowMs);
        // No run of the zone has confirmed this state, so one that keeps reporting an older copy must be overruled.
        state.zoneIncarnation = 0;
        sendPending(nowMs);
    }

    /** Replaces the zone's copy with a later state. The connection then sends the commands after that state again. */
    public void replace(EntityState later, long nowMs) {
        state.commands.drain();
        restore(later, state.entity == null ? 0 : state.entity.epoch(), nowMs);
    }

    /** Takes the entity out of the world, wherever it is by then. Commands that have not reached it are dropped. */
    public void remove(long nowMs) {
        requestRemoval(false, nowMs);
    }

    /** Removes a copy that has turned up after the entity left the world. The leave rule has run already. */
    public void removeStray(long nowMs) {
        requestRemoval(true, nowMs);
    }

    private void requestRemoval(boolean stray, long nowMs) {
        state.commands.drain();
        Location before = state.location;
        state.location = before.removalRequested();
        if (state.location != before) {
            state.removesStray = stray;
            sendPending(nowMs);
        }
    }

    /** Sends on those of the connection's commands that continue the sequence. Returns whether there were any. */
    public boolean submit(List<Command> commands, long nowMs) {
        if (state.entity == null || state.location.isLeaving()) {
            return false;
        }
        int before = state.commands.size();
        for (Command command : commands) {
            if (command.number() == state.entity.lastCommand() + state.commands.size() + 1) {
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

    private void enqueue(ActorMessage.ForRule content, long nowMs) {
        if (state.entity == null || !isInWorld() || state.location.isLeaving()) {
            endpoint.bounce(content, Answer.Outcome.GONE, nowMs);
        } else if (state.actorMessages.isFull()) {
            counters.overLimit(
                    Counters.Event.LETTERS_LOST,
                    ReliableEndpoint.senderOf(content),
                    "its message is dropped, since 4 MiB wait for the entity " + id);
            endpoint.bounce(content, Answer.Outcome.FAILED, nowMs);
        } else {
            long previous = Math.max(state.lastActorMessage, state.entity.lastActorMessage());
            state.lastActorMessage = SequenceNumbers.next(previous, nowMs);
            state.actorMessages.add(new ActorMessage(state.lastActorMessage, content));
        }
    }

    /**
     * Sends an actor message that changes nothing, and returns its sequence number. A report that acknowledges this
     * number must have been made after this call.
     */
    public long sendMarker(long nowMs) {
        forward(new ActorMessage.InventoryUpdate(id, state.inventory), nowMs);
        return state.lastActorMessage;
    }

    /** Asks the zone for a report. A zone that has lost the entity says so, and then gets it back. */
    public void probe() {
        if (state.entity != null && isPlaced()) {
            bus.toZone(state.entity.zone(), new ToZone.Forward(id, state.entity.epoch(), List.of()));
        }
    }

    /** Call when a node has been lost, since the entity's zone may have been on it. */
    public void recheck(long nowMs) {
        sendPending(nowMs);
        probe();
    }

    /** Sends everything that is unacknowledged again, as the answers may have been lost in a migration. */
    public void resume(long nowMs) {
        sendPending(nowMs);
        state.actorMessages.resend(nowMs);
        sendActorMessages(nowMs);
    }

    /** When to call {@link #retryIfDue}. */
    public long retryMs() {
        long requestMs = state.requestTimer.dueMs();
        return isPlaced()
                ? Math.min(requestMs, Math.min(state.commands.retryMs(), state.actorMessages.retryMs()))
                : requestMs;
    }

    public void retryIfDue(long nowMs) {
        if (isPlaced() && state.actorMessages.checkTimeout(nowMs)) {
            counters.count(Counters.Event.RETRIES);
            sendActorMessages(nowMs);
        }
        if (isPlaced() && state.commands.checkTimeout(nowMs)) {
            counters.count(Counters.Event.RETRIES);
            sendCommands(nowMs);
        }
        if (state.requestTimer.dueMs() <= nowMs) {
            counters.count(Counters.Event.RETRIES);
            state.requestTimer.backOff();
            sendPending(nowMs);
        }
    }

    /** Takes a zone's report on the entity. Reports can be late, repeated, or about a stray copy. */
    public void receive(ToPlayer report, long nowMs) {
        if (report instanceof ToPlayer.Here here) {
            onHere(here, nowMs);
        } else if (report instanceof ToPlayer.HandedOver handedOver) {
            onHandedOver(handedOver, nowMs);
        } else if (report instanceof ToPlayer.Absent absent) {
            onAbsent(absent, nowMs);
        } else if (report instanceof ToPlayer.Gone gone) {
            onGone(gone, nowMs);
        }
    }

    private void onHere(ToPlayer.Here here, long nowMs) {
        EntityState reported = here.entity();
        EntityState known = state.entity;
        if (known != null && rejects(here, known, nowMs)) {
            return;
        }
        boolean arrived = known == null || !isSameCopy(reported, known) || !isPlaced();
        boolean progressed = known != null && reported.lastCommand() > known.lastCommand();
        removeSuperseded(reported);
        adopt(reported, state.location.confirmedByZone(), nowMs);
        state.zoneIncarnation = here.incarnation();
        if (arrived) {
            state.requestTimer.answered();
            resume(nowMs);
            return;
        }
        sendActorMessages(nowMs);
        if (progressed && !state.commands.isEmpty() && reported.gameplay().isFull()) {
            // The zone has skipped the remaining commands. They go again at the next wake-up and not now, so that they
            // carry the acknowledgement that makes room for them.
            state.commands.resend(nowMs);
        }
    }

    /** Returns true if the report is late or is about a copy that must not win, and deals with such a copy. */
    private boolean rejects(ToPlayer.Here here, EntityState known, long nowMs) {
        EntityState reported = here.entity();
        if (isSameCopy(reported, known)) {
            // A zone that has restarted may have got an older state, from a neighbour that still repeats the hand-off.
            boolean restarted = here.incarnation() > Math.max(state.zoneIncarnation, reported.epoch());
            if (isInWorld() && reported.isAtLeast(known)) {
                return false;
            } else if (restarted && isInWorld()) {
                overrule(reported, known, nowMs);
            } else if (restarted) {
                removeStray(reported);
            }
        } else if (reported.epoch() > known.epoch()) {
            if (!isOutdated(reported, known)) {
                return false;
            }
            overrule(reported, known, nowMs);
        } else if (reported.epoch() == known.epoch() && isInWorld()) {
            // Subscribers would take the removal of this epoch for the removal of both copies.
            overrule(reported, known, nowMs);
        } else {
            removeStray(reported);
        }
        return true;
    }

    private void onHandedOver(ToPlayer.HandedOver handedOver, long nowMs) {
        EntityState successor = handedOver.entity();
        EntityState known = state.entity;
        if (known != null && isOutdated(successor, known)) {
            overrule(successor, known, nowMs);
        } else if (known == null || successor.epoch() > known.epoch()) {
            if (known != null && handedOver.formerEpoch() != known.epoch()) {
                removeSuperseded(successor);
            }
            adopt(successor, state.location.sentToZone(), nowMs);
            if (state.location.isLeaving()) {
                // The removal follows the entity at once, as the new zone's report may have gone to a lost tracker.
                sendPending(nowMs);
            } else {
                state.requestTimer.start(nowMs);
            }
        }
    }

    /** From the run of the zone that confirmed the entity, this is only a late message. Any other run has lost it. */
    private void onAbsent(ToPlayer.Absent absent, long nowMs) {
        EntityState known = state.entity;
        if (known != null
                && state.location == Location.PLACED
                && absent.epoch() == known.epoch()
                && absent.incarnation() != state.zoneIncarnation) {
            restore(known, known.epoch(), nowMs);
        }
    }

    private void onGone(ToPlayer.Gone gone, long nowMs) {
        EntityState last = gone.last();
        if (last != null && (state.entity == null || last.isAtLeast(state.entity))) {
            removeSuperseded(last);
            adopt(last, state.location, nowMs);
        }
        EntityState known = state.entity;
        if (known != null && gone.epoch() == known.epoch() && gone.zone().equals(known.zone())) {
            state.location = Location.NOWHERE;
            state.requestTimer.stop();
            for (ActorMessage undelivered : state.actorMessages.drain()) {
                endpoint.bounce(undelivered.content(), Answer.Outcome.GONE, nowMs);
            }
        }
    }

    private static boolean isSameCopy(EntityState reported, EntityState known) {
        return reported.epoch() == known.epoch() && reported.zone().equals(known.zone());
    }

    /** Whether a copy that has missed commands, or the last login, has gained a higher epoch by crossing a border. */
    private boolean isOutdated(EntityState reported, EntityState known) {
        return isInWorld()
                && reported.epoch() > known.epoch()
                && (reported.lastCommand() < known.lastCommand()
                        || reported.gameplay().connectionInfo().version()
                                < known.gameplay().connectionInfo().version());
    }

    /** Keeps the known state, under an epoch above that of a stray copy. */
    private void overrule(EntityState stray, EntityState known, long nowMs) {
        restore(known, stray.epoch(), nowMs);
        if (!stray.zone().equals(known.zone())) {
            removeStray(stray);
        }
    }

    private void restore(EntityState entity, long aboveEpoch, long nowMs) {
        counters.count(Counters.Event.RESTORES);
        place(entity.handedTo(entity.zone(), Math.max(nowMs, aboveEpoch + 1)), nowMs);
    }

    /**
     * Removes the known copy before switching to a newer one, which may not descend from it. If the tracker waited for
     * the old copy's next report, two copies that keep crossing borders would take turns at having the higher epoch,
     * and neither would ever be removed.
     */
    private void removeSuperseded(EntityState newer) {
        EntityState known = state.entity;
        if (known != null && isInWorld() && !known.zone().equals(newer.zone()) && known.epoch() < newer.epoch()) {
            removeStray(known);
        }
    }

    private void removeStray(EntityState stray) {
        bus.toZone(stray.zone(), new ToZone.Remove(id, stray.epoch(), null));
    }

    /** Makes this the known state, which acknowledges the commands and actor messages that it has taken. */
    private void adopt(EntityState entity, Location location, long nowMs) {
        state.entity = entity.withInventory(Inventory.EMPTY);
        state.location = location;
        state.commands.acknowledge(entity.lastCommand(), nowMs);
        if (state.actorMessages.acknowledge(entity.lastActorMessage(), nowMs)) {
            // If part of the batch remains, the zone has skipped it.
            state.actorMessages.resend(nowMs);
        }
    }

    /** Sends what the zone has yet to confirm: the entity's arrival, its removal, or its commands. */
    private void sendPending(long nowMs) {
        EntityState known = state.entity;
        if (known == null || !isInWorld()) {
            return;
        }
        if (state.location == Location.PLACED) {
            state.requestTimer.stop();
            state.commands.resend(nowMs);
            sendCommands(nowMs);
        } else {
            state.requestTimer.start(nowMs);
            EntityState whole = known.withInventory(state.inventory);
            bus.toZone(
                    known.zone(),
                    state.location.isLeaving()
                            ? new ToZone.Remove(id, known.epoch(), state.removesStray ? null : whole)
                            : new ToZone.Admit(whole, null));
        }
    }

    private void sendCommands(long nowMs) {
        EntityState known = state.entity;
        if (known != null && isPlaced()) {
            List<Command> batch = state.commands.poll(nowMs);
            if (!batch.isEmpty()) {
                bus.toZone(known.zone(), new ToZone.Commands(id, known.epoch(), batch, state.avatarMessagesAck));
            }
        }
    }

    private void sendActorMessages(long nowMs) {
        EntityState known = state.entity;
        if (known != null && isPlaced()) {
            List<ActorMessage> batch = state.actorMessages.poll(nowMs);
            if (!batch.isEmpty()) {
                bus.toZone(known.zone(), new ToZone.Forward(id, known.epoch(), batch));
            }
        }
    }

    /** Whether the entity has taken the message that {@link #sendMarker} sent, or never will. */
    public boolean hasPassed(long marker) {
        return state.entity == null || state.entity.lastActorMessage() >= marker || state.actorMessages.isEmpty();
    }
}
