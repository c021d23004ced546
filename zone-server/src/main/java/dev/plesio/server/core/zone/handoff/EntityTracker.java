package dev.plesio.server.core.zone.handoff;

import dev.plesio.game.Answer;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.reliable.RetryTimer;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Knows which zone has one entity, and is the only one that may create it. A player's tracker is part of its {@code
 * PlayerActor}; an NPC's is in the zone that spawned it.
 *
 * <p>It follows the entity through hand-offs, from the reports that zones send, and keeps it from being lost or doubled
 * by a crash. If a zone has lost the entity, the tracker puts the last reported state back. If two zones have it, the
 * copy with the higher epoch wins and the other is removed. If the higher epoch belongs to an outdated copy, the tracker
 * restores its own under an epoch above that.
 *
 * <p>Commands and messages for the entity wait in its {@link EntitySender} until a zone has confirmed it.
 */
public record EntityTracker(State state, long id, MessageBus bus, ReliableEndpoint endpoint, Counters counters) {
    /** The shortest wait for a zone's answer. */
    public static final long RETRY_MS = 300;

    /** Where the entity is, as far as the tracker knows. */
    private enum Location {
        /** No zone has it: it was never created, or a zone has reported it {@link ToPlayer.Gone}. */
        NOWHERE,
        /** The tracker has placed it, or a zone has handed it off. The tracker repeats {@link ToZone.Admit}. */
        ARRIVING,
        /** Its zone has reported it {@link ToPlayer.Here}. */
        PLACED
    }

    /** During a removal, the tracker repeats {@link ToZone.Remove} to wherever the entity is, until it is nowhere. */
    private enum Removal {
        NONE,
        /** The game's leave rule is to run. */
        LEAVING,
        /** The copy has turned up after the leave rule ran. */
        STRAY
    }

    /** All that migrates with the tracker's actor. */
    public static final class State {
        private Location location = Location.NOWHERE;
        private Removal removal = Removal.NONE;

        /** The newest state reported. It is null only before the entity has first been anywhere. */
        private @Nullable EntityState entity;

        /** Which run of the zone has confirmed {@link #entity}; zero if none has. */
        private long zoneIncarnation;

        /** Repeats {@link ToZone.Admit} or {@link ToZone.Remove}. */
        private final RetryTimer requestTimer = new RetryTimer(RETRY_MS);

        private final EntitySender.State sender = new EntitySender.State();

        /** Kept apart from the entity, so that it need not travel with each move. */
        private Inventory inventory = Inventory.EMPTY;
    }

    /** The newest state reported, also after the entity has left the world. */
    public @Nullable EntityState entity() {
        return state.entity;
    }

    public boolean isInWorld() {
        return state.location != Location.NOWHERE;
    }

    /** Whether its zone has confirmed it. Only then is anything sent. */
    public boolean isPlaced() {
        return state.location == Location.PLACED;
    }

    private boolean isLeaving() {
        return state.removal != Removal.NONE;
    }

    /** Puts the entity into the zone that it names. If that zone has it already, nothing changes there. */
    public void place(EntityState entity, long nowMs) {
        removeSuperseded(entity);
        adopt(entity, Location.ARRIVING, nowMs);
        // No run of the zone has confirmed this state, so one that keeps reporting an older copy must be overruled.
        state.zoneIncarnation = 0;
        sendRequest(nowMs);
    }

    /** Replaces the zone's copy with a later state. The connection then sends the commands after that state again. */
    public void replace(EntityState later, long nowMs) {
        sender().dropCommands();
        restore(later, state.entity == null ? 0 : state.entity.epoch(), nowMs);
    }

    /** Takes the entity out of the world, wherever it is by then. Commands that have not reached it are dropped. */
    public void remove(long nowMs) {
        requestRemoval(Removal.LEAVING, nowMs);
    }

    /** Removes a copy that has turned up after the entity left the world. The leave rule has run already. */
    public void removeStray(long nowMs) {
        requestRemoval(Removal.STRAY, nowMs);
    }

    private void requestRemoval(Removal removal, long nowMs) {
        sender().dropCommands();
        if (isInWorld() && !isLeaving()) {
            state.removal = removal;
            sendRequest(nowMs);
        }
    }

    /** Whether every command has taken effect, and no removal is under way. */
    public boolean isIdle() {
        return !sender().hasCommands() && !isLeaving();
    }

    /** Sends on those of the connection's commands that continue the sequence. Returns whether there were any. */
    public boolean submit(List<Command> commands, long nowMs) {
        boolean anyNew = state.entity != null && !isLeaving() && sender().queueCommands(commands, state.entity);
        if (anyNew) {
            sendCommands(nowMs);
        }
        return anyNew;
    }

    /** Has the next commands tell the zone that the avatar's client messages up to this number have arrived. */
    public void piggybackAck(long number) {
        sender().piggybackAck(number);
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
        return sender().lastActorMessage();
    }

    /** Whether the entity has taken the message that {@link #sendMarker} sent, or never will. */
    public boolean hasPassed(long marker) {
        return state.entity == null || state.entity.lastActorMessage() >= marker || !sender().hasActorMessages();
    }

    /** Asks the zone for a report. A zone that has lost the entity says so, and then gets it back. */
    public void probe() {
        if (state.entity != null && isPlaced()) {
            bus.toZone(state.entity.zone(), new ToZone.Forward(id, state.entity.epoch(), List.of()));
        }
    }

    /** Call when a node has been lost, since the entity's zone may have been on it. */
    public void recheck(long nowMs) {
        resume(nowMs);
        probe();
    }

    /** Sends everything that is unacknowledged again, as the answers may have been lost in a migration. */
    public void resume(long nowMs) {
        sendRequest(nowMs);
        sender().rewindCommands(nowMs);
        sendCommands(nowMs);
        sender().rewindActorMessages(nowMs);
        sendActorMessages(nowMs);
    }

    /** When to call {@link #retryIfDue}. */
    public long retryMs() {
        return Math.min(state.requestTimer.dueMs(), isPlaced() ? sender().retryMs() : RetryTimer.NEVER);
    }

    public void retryIfDue(long nowMs) {
        if (state.entity != null && isPlaced()) {
            sender().retryIfDue(state.entity, nowMs);
        }
        if (state.requestTimer.dueMs() <= nowMs) {
            counters.count(Counters.Event.RETRIES);
            state.requestTimer.backOff();
            sendRequest(nowMs);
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
        if (known != null && !supersedes(reported, known)) {
            reject(here, known, nowMs);
            return;
        }
        boolean arrived = known == null || !isSameCopy(reported, known) || !isPlaced();
        boolean tookCommands = known != null && reported.lastCommand() > known.lastCommand();
        removeSuperseded(reported);
        adopt(reported, Location.PLACED, nowMs);
        state.zoneIncarnation = here.incarnation();
        if (arrived) {
            state.requestTimer.answered();
            resume(nowMs);
        } else {
            sendActorMessages(nowMs);
            if (tookCommands && reported.gameplay().isFull()) {
                // The zone has skipped the rest. They go again at the next wake-up and not now, so that they carry the
                // acknowledgement that makes room for them.
                sender().rewindCommands(nowMs);
            }
        }
    }

    private boolean supersedes(EntityState reported, EntityState known) {
        return isSameCopy(reported, known)
                ? isInWorld() && reported.isAtLeast(known)
                : reported.epoch() > known.epoch() && !isOutdated(reported, known);
    }

    /**
     * An older state of the known copy is only a late report, unless its zone has restarted and got that state from a
     * neighbour that still repeats the hand-off. Any other copy is removed. If its epoch is not lower, the known state
     * needs a higher one first, or subscribers would take that removal for the removal of both.
     */
    private void reject(ToPlayer.Here here, EntityState known, long nowMs) {
        EntityState reported = here.entity();
        if (isSameCopy(reported, known) && here.incarnation() <= Math.max(state.zoneIncarnation, reported.epoch())) {
            return;
        }
        if (isInWorld() && reported.epoch() >= known.epoch()) {
            overrule(reported, known, nowMs);
        } else {
            removeCopy(reported);
        }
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
            adopt(successor, Location.ARRIVING, nowMs);
            if (isLeaving()) {
                // The removal follows the entity at once, as the new zone's report may have gone to a lost tracker.
                sendRequest(nowMs);
            } else {
                state.requestTimer.start(nowMs);
            }
        }
    }

    /** From the run of the zone that confirmed the entity, this is only a late message. Any other run has lost it. */
    private void onAbsent(ToPlayer.Absent absent, long nowMs) {
        EntityState known = state.entity;
        if (known != null
                && isPlaced()
                && !isLeaving()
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
            state.removal = Removal.NONE;
            state.requestTimer.stop();
            sender().bounceActorMessages(nowMs);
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
            removeCopy(stray);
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
            removeCopy(known);
        }
    }

    private void removeCopy(EntityState stray) {
        bus.toZone(stray.zone(), new ToZone.Remove(id, stray.epoch(), null));
    }

    /** Makes this the known state, which acknowledges the commands and actor messages that it has taken. */
    private void adopt(EntityState entity, Location location, long nowMs) {
        state.entity = entity.withInventory(Inventory.EMPTY);
        state.location = location;
        sender().acknowledge(entity, nowMs);
    }

    /** Asks for the entity's arrival or removal, if its zone has yet to confirm one. */
    private void sendRequest(long nowMs) {
        if (state.entity == null || !isInWorld() || (isPlaced() && !isLeaving())) {
            state.requestTimer.stop();
            return;
        }
        state.requestTimer.start(nowMs);
        EntityState whole = state.entity.withInventory(inventory());
        EntityState leaving = state.removal == Removal.LEAVING ? whole : null;
        ToZone request = isLeaving() ? new ToZone.Remove(id, whole.epoch(), leaving) : new ToZone.Admit(whole, null);
        bus.toZone(whole.zone(), request);
    }

    private void enqueue(ActorMessage.ForRule content, long nowMs) {
        EntityState entity = state.entity;
        if (entity == null || !isInWorld() || isLeaving()) {
            endpoint.bounce(content, Answer.Outcome.GONE, nowMs);
        } else {
            sender().queueActorMessage(content, entity, nowMs);
        }
    }

    private void sendCommands(long nowMs) {
        if (state.entity != null && isPlaced()) {
            sender().sendCommands(state.entity, nowMs);
        }
    }

    private void sendActorMessages(long nowMs) {
        if (state.entity != null && isPlaced()) {
            sender().sendActorMessages(state.entity, nowMs);
        }
    }

    private EntitySender sender() {
        return new EntitySender(state.sender, bus, endpoint, counters);
    }
}
