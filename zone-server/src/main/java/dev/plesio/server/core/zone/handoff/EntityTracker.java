package dev.plesio.server.core.zone.handoff;

import dev.plesio.game.Answer;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.reliable.Backoff;
import dev.plesio.server.core.reliable.ReliableSender;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps track of one entity across zones. It follows hand-offs, holds commands and parcels while the avatar is between zones,
 * retries whatever is unanswered, and disowns stray copies. Only the keeper may create the avatar, and only when no
 * zone can still have it.
 */
public final class EntityTracker {
    public static final long RETRY_MS = 300;

    public enum Location {
        /** No zone has it: it was never created, or its removal is confirmed. */
        NOWHERE,
        /** On its way to the zone that it names. */
        ARRIVING,
        /** That zone has confirmed it. */
        SETTLED
    }

    public record Snapshot(
            long id,
            @Nullable EntityState entity,
            Inventory inventory,
            Location location,
            long zoneIncarnation,
            boolean removing,
            List<Command> unsettled,
            List<ActorMessage> actorMessages,
            long lastActorMessage) {}

    private final long id;
    private final MessageBus bus;
    private final Counters counters;
    private final ReliableEndpoint endpoint;
    private final ReliableSender<ActorMessage> actorMessages = new ReliableSender<>(this::sendActorMessages);
    private final ArrayDeque<Command> unsettled = new ArrayDeque<>();

    private final Backoff backoff = new Backoff(RETRY_MS);
    private @Nullable EntityState entity;

    /** Kept apart from the avatar, so that it need not travel with each move. */
    private Inventory inventory = Inventory.EMPTY;

    private Location location = Location.NOWHERE;
    private long zoneIncarnation;
    private long lastActorMessage;
    private long dispatched;
    private boolean removing;

    /** Whether commands wait that the zone has had no room for. They follow a batch at a time, as it progresses. */
    private boolean behind;

    private long retryMs = StateMachine.NEVER;

    public EntityTracker(long id, MessageBus bus, ReliableEndpoint endpoint, Counters counters) {
        this.endpoint = endpoint;
        this.id = id;
        this.bus = bus;
        this.counters = counters;
    }

    /** The newest state heard of, also after the avatar has left the world. */
    public @Nullable EntityState entity() {
        return entity;
    }

    public boolean isInWorld() {
        return location != Location.NOWHERE;
    }

    /** Whether its zone has confirmed it. */
    public boolean isPlaced() {
        return location == Location.SETTLED;
    }

    /** Whether every command has taken effect, and no removal is under way. */
    public boolean isSettled() {
        return unsettled.isEmpty() && !removing;
    }

    public Inventory inventory() {
        return inventory;
    }

    /** Passes on what the entity holds, and returns true, if that is news. */
    public boolean stock(Inventory held, long nowMs) {
        if (held.version() <= inventory.version()) {
            return false;
        }
        inventory = held;
        forward(new ActorMessage.InventoryUpdate(id, held), nowMs);
        return true;
    }

    public long retryMs() {
        return Math.min(retryMs, actorMessages.retryMs());
    }

    /** Puts an avatar into the zone that it names. If that zone has it already, nothing changes. */
    public void place(EntityState placed, long nowMs) {
        removeSuperseded(placed);
        adopt(placed, Location.ARRIVING, nowMs);
        // No life of the zone has confirmed this state, so one that keeps reporting an older copy must be outbid.
        zoneIncarnation = 0;
        press(nowMs);
    }

    /** Puts a later state in place of the one that a zone has. The connection sends the commands after it again. */
    public void replace(EntityState later, long nowMs) {
        unsettled.clear();
        restore(later, entity == null ? 0 : entity.epoch(), nowMs);
    }

    /** Sends a parcel that changes nothing, and returns its number. A report that shows it was made after now. */
    public long sound(long nowMs) {
        forward(new ActorMessage.InventoryUpdate(id, inventory), nowMs);
        return lastActorMessage;
    }

    /** Takes the avatar out of the world, wherever it is by then. Commands that have not reached it are dropped. */
    public void remove(long nowMs) {
        unsettled.clear();
        if (isInWorld() && !removing) {
            removing = true;
            press(nowMs);
        }
    }

    /** Queues the commands that continue the sequence and sends them on. Returns whether there were any. */
    public boolean submit(List<Command> commands, long nowMs) {
        if (entity == null || removing) {
            return false;
        }
        int before = unsettled.size();
        for (Command command : commands) {
            if (command.number() == entity.lastCommand() + unsettled.size() + 1) {
                unsettled.add(command);
            }
        }
        boolean fresh = unsettled.size() > before;
        if (location == Location.SETTLED && fresh) {
            if (!behind) {
                sendCommands(entity);
            }
            retryMs = Math.min(retryMs, nowMs + backoff.waitMs());
        }
        return fresh;
    }

    /** The next commands tell the zone that the Player has its dispatches up to this number. */
    public void noteDispatched(long number) {
        dispatched = number;
    }

    /** Takes in a zone's answer. */
    public void hear(ToPlayer news, long nowMs) {
        if (news instanceof ToPlayer.Here here) {
            here(here, nowMs);
        } else if (news instanceof ToPlayer.HandedOver handed) {
            handedOver(handed, nowMs);
        } else if (news instanceof ToPlayer.Absent absent) {
            absent(absent, nowMs);
        } else if (news instanceof ToPlayer.Gone gone) {
            gone(gone, nowMs);
        }
    }

    /** Sends a message on to the entity's rules. It takes effect once, or its asker is told that the entity is gone. */
    public void forward(ActorMessage.ForRule mail, long nowMs) {
        if (entity == null || !isInWorld() || removing) {
            endpoint.bounce(mail, Answer.Outcome.GONE, nowMs);
        } else if (actorMessages.bytes() > ReliableEndpoint.MAX_WAITING_BYTES) {
            counters.overLimit(
                    Counters.Event.LETTERS_LOST,
                    ReliableEndpoint.senderOf(mail),
                    "it is dropped, since 4 MiB wait for the entity " + id);
            endpoint.bounce(mail, Answer.Outcome.FAILED, nowMs);
        } else {
            ActorMessage actorMessage = ActorMessage.after(
                    Math.max(lastActorMessage, entity.gameplay().timers().lastActorMessage()), mail, nowMs);
            lastActorMessage = actorMessage.number();
            actorMessages.add(actorMessage, nowMs);
        }
    }

    private void sendActorMessages(List<ActorMessage> batch) {
        if (entity != null && location == Location.SETTLED) {
            bus.toZone(entity.zone(), new ToZone.Forward(id, entity.epoch(), batch));
        }
    }

    /** Asks the zone how the entity is. One that has lost it says so, and then gets it back. */
    public void inquire() {
        sendActorMessages(List.of());
    }

    public void recheck(long nowMs) {
        press(nowMs);
        inquire();
    }

    public void retryIfDue(long nowMs) {
        if (actorMessages.retryIfDue(nowMs)) {
            counters.count(Counters.Event.RETRIES);
        }
        if (retryMs <= nowMs) {
            counters.count(Counters.Event.RETRIES);
            if (!behind) {
                backoff.runOut();
            }
            press(nowMs);
        }
    }

    private void handedOver(ToPlayer.HandedOver handed, long nowMs) {
        EntityState successor = handed.entity();
        if (entity != null && isBehind(successor, entity)) {
            outbid(successor, entity, nowMs);
        } else if (entity == null || successor.epoch() > entity.epoch()) {
            if (entity != null && handed.formerEpoch() != entity.epoch()) {
                removeSuperseded(successor);
            }
            adopt(successor, Location.ARRIVING, nowMs);
            retryMs = nowMs + backoff.waitMs();
        }
    }

    private void here(ToPlayer.Here here, long nowMs) {
        EntityState reported = here.entity();
        EntityState known = entity;
        boolean sameStay = known != null
                && reported.epoch() == known.epoch()
                && reported.zone().equals(known.zone());
        if (known != null && !sameStay && reported.epoch() <= known.epoch()) {
            if (reported.epoch() == known.epoch() && isInWorld()) {
                // Watchers would take the removal of this epoch for that of both copies.
                outbid(reported, known, nowMs);
            } else {
                removeStray(reported);
            }
            return;
        }
        // A zone that has started since may have got an older copy, from a neighbour that is still handing it over.
        boolean readmitted = sameStay && here.incarnation() > Math.max(zoneIncarnation, reported.epoch());
        if (known != null && (isBehind(reported, known) || (readmitted && isInWorld() && !reported.isAtLeast(known)))) {
            outbid(reported, known, nowMs);
            return;
        }
        if (readmitted && !isInWorld()) {
            removeStray(reported);
            return;
        }
        if (known != null && sameStay && (location == Location.NOWHERE || !reported.isAtLeast(known))) {
            return;
        }
        boolean arrived = !sameStay || location == Location.ARRIVING;
        boolean progressed = known != null && reported.lastCommand() > known.lastCommand();
        removeSuperseded(reported);
        adopt(reported, Location.SETTLED, nowMs);
        zoneIncarnation = here.incarnation();
        if (arrived || progressed) {
            backoff.answered();
        }
        if (arrived) {
            press(nowMs);
            actorMessages.send(nowMs);
        } else if (progressed && !removing) {
            behind = !unsettled.isEmpty() && (behind || reported.gameplay().isFull());
            retryMs = unsettled.isEmpty() ? StateMachine.NEVER : behind ? nowMs : nowMs + backoff.waitMs();
        }
    }

    /** From the incarnation that confirmed the avatar, this is only a late message. From another, the zone lost it. */
    private void absent(ToPlayer.Absent absent, long nowMs) {
        if (entity != null
                && location == Location.SETTLED
                && !removing
                && absent.epoch() == entity.epoch()
                && absent.incarnation() != zoneIncarnation) {
            restore(entity, entity.epoch(), nowMs);
        }
    }

    /** Whether an older copy, or one from before its last login, has gained a higher epoch by going on to another zone. */
    private boolean isBehind(EntityState reported, EntityState known) {
        return isInWorld()
                && reported.epoch() > known.epoch()
                && (reported.lastCommand() < known.lastCommand()
                        || reported.gameplay().connectionInfo().version()
                                < known.gameplay().connectionInfo().version());
    }

    /** Keeps the known state, under an epoch above that of another copy. */
    private void outbid(EntityState stray, EntityState known, long nowMs) {
        restore(known, stray.epoch(), nowMs);
        if (!stray.zone().equals(known.zone())) {
            removeStray(stray);
        }
    }

    /**
     * For when the keeper turns to a copy that may not descend from the one that it knew. Left to report in their own
     * time, two copies that keep crossing borders would take turns at having the higher epoch, and neither would go.
     */
    private void removeSuperseded(EntityState newer) {
        if (entity != null && isInWorld() && !entity.zone().equals(newer.zone()) && entity.epoch() < newer.epoch()) {
            removeStray(entity);
        }
    }

    private void removeStray(EntityState stray) {
        bus.toZone(stray.zone(), new ToZone.Remove(id, stray.epoch(), null));
    }

    private void restore(EntityState known, long outbidEpoch, long nowMs) {
        counters.count(Counters.Event.RESTORES);
        place(known.handedTo(known.zone(), Math.max(nowMs, outbidEpoch + 1)), nowMs);
    }

    private void gone(ToPlayer.Gone gone, long nowMs) {
        EntityState last = gone.last();
        if (last != null && (entity == null || last.isAtLeast(entity))) {
            removeSuperseded(last);
            adopt(last, location, nowMs);
        }
        if (entity != null && gone.epoch() == entity.epoch() && gone.zone().equals(entity.zone())) {
            location = Location.NOWHERE;
            removing = false;
            actorMessages
                    .drain()
                    .forEach(actorMessage -> endpoint.bounce(actorMessage.content(), Answer.Outcome.GONE, nowMs));
            retryMs = StateMachine.NEVER;
        }
    }

    private void adopt(EntityState newer, Location newPlace, long nowMs) {
        entity = newer.holding(Inventory.EMPTY);
        location = newPlace;
        actorMessages.acknowledge(newer.gameplay().timers().lastActorMessage(), nowMs);
        while (!unsettled.isEmpty() && unsettled.getFirst().number() <= newer.lastCommand()) {
            unsettled.removeFirst();
        }
    }

    /** Sends whatever the avatar's zone has yet to confirm. */
    private void press(long nowMs) {
        EntityState known = entity;
        retryMs = nowMs + backoff.waitMs();
        behind = false;
        if (known == null || location == Location.NOWHERE) {
            retryMs = StateMachine.NEVER;
        } else if (removing) {
            bus.toZone(known.zone(), new ToZone.Remove(id, known.epoch(), known.holding(inventory)));
        } else if (location == Location.ARRIVING) {
            bus.toZone(known.zone(), new ToZone.Admit(known.holding(inventory), null));
        } else if (unsettled.isEmpty()) {
            retryMs = StateMachine.NEVER;
        } else {
            sendCommands(known);
        }
    }

    /** From the oldest that is unsettled, so that the zone never finds a gap. */
    private void sendCommands(EntityState known) {
        List<Command> batch = Command.firstBatch(unsettled);
        behind = batch.size() < unsettled.size();
        bus.toZone(known.zone(), new ToZone.Commands(id, known.epoch(), batch, dispatched));
    }

    public Snapshot pack() {
        return new Snapshot(
                id,
                entity,
                inventory,
                location,
                zoneIncarnation,
                removing,
                List.copyOf(unsettled),
                actorMessages.pack(),
                lastActorMessage);
    }

    public void unpack(Snapshot snapshot, long nowMs) {
        entity = snapshot.entity;
        inventory = snapshot.inventory;
        location = snapshot.location;
        zoneIncarnation = snapshot.zoneIncarnation;
        removing = snapshot.removing;
        lastActorMessage = snapshot.lastActorMessage;
        unsettled.addAll(snapshot.unsettled);
        press(nowMs);
        actorMessages.unpack(snapshot.actorMessages, nowMs);
    }
}
