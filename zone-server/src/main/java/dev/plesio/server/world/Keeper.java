package dev.plesio.server.world;

import dev.plesio.game.Answer;
import dev.plesio.server.mail.Outbox;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Patience;
import dev.plesio.server.store.Purse;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps track of one entity across zones. It follows hand-offs, holds commands and parcels while the avatar is between zones,
 * retries whatever is unanswered, and disowns stray copies. Only the keeper may create the avatar, and only when no
 * zone can still have it.
 */
final class Keeper {
    static final long RETRY_MS = 300;

    enum Place {
        /** No zone has it: it was never created, or its removal is confirmed. */
        NOWHERE,
        /** On its way to the zone that it names. */
        ARRIVING,
        /** That zone has confirmed it. */
        SETTLED
    }

    record Bag(
            long id,
            @Nullable Avatar avatar,
            Purse purse,
            Place place,
            long zoneIncarnation,
            boolean removing,
            List<Command> unsettled,
            List<Parcel> parcels,
            long lastParcel) {}

    private final long id;
    private final Post post;
    private final Counters counters;
    private final Courier courier;
    private final Outbox<Parcel> parcels = new Outbox<>(this::sendParcels);
    private final ArrayDeque<Command> unsettled = new ArrayDeque<>();

    private final Patience patience = new Patience(RETRY_MS);
    private @Nullable Avatar avatar;

    /** Kept apart from the avatar, so that it need not travel with each move. */
    private Purse purse = Purse.EMPTY;

    private Place place = Place.NOWHERE;
    private long zoneIncarnation;
    private long lastParcel;
    private long dispatched;
    private boolean removing;

    /** Whether commands wait that the zone has had no room for. They follow a batch at a time, as it progresses. */
    private boolean behind;

    private long retryMs = Machine.NEVER;

    Keeper(long id, Post post, Courier courier, Counters counters) {
        this.courier = courier;
        this.id = id;
        this.post = post;
        this.counters = counters;
    }

    /** The newest state heard of, also after the avatar has left the world. */
    @Nullable
    Avatar avatar() {
        return avatar;
    }

    boolean isInWorld() {
        return place != Place.NOWHERE;
    }

    /** Whether its zone has confirmed it. */
    boolean isPlaced() {
        return place == Place.SETTLED;
    }

    /** Whether every command has taken effect, and no removal is under way. */
    boolean isSettled() {
        return unsettled.isEmpty() && !removing;
    }

    Purse purse() {
        return purse;
    }

    /** Passes on what the entity holds, and returns true, if that is news. */
    boolean stock(Purse held, long nowMs) {
        if (held.version() <= purse.version()) {
            return false;
        }
        purse = held;
        forward(new Parcel.Stock(id, held), nowMs);
        return true;
    }

    long retryMs() {
        return Math.min(retryMs, parcels.retryMs());
    }

    /** Puts an avatar into the zone that it names. If that zone has it already, nothing changes. */
    void place(Avatar placed, long nowMs) {
        removeSuperseded(placed);
        adopt(placed, Place.ARRIVING, nowMs);
        // No life of the zone has confirmed this state, so one that keeps reporting an older copy must be outbid.
        zoneIncarnation = 0;
        press(nowMs);
    }

    /** Puts a later state in place of the one that a zone has. The connection sends the commands after it again. */
    void replace(Avatar later, long nowMs) {
        unsettled.clear();
        restore(later, avatar == null ? 0 : avatar.epoch(), nowMs);
    }

    /** Sends a parcel that changes nothing, and returns its number. A report that shows it was made after now. */
    long sound(long nowMs) {
        forward(new Parcel.Stock(id, purse), nowMs);
        return lastParcel;
    }

    /** Takes the avatar out of the world, wherever it is by then. Commands that have not reached it are dropped. */
    void remove(long nowMs) {
        unsettled.clear();
        if (isInWorld() && !removing) {
            removing = true;
            press(nowMs);
        }
    }

    /** Queues the commands that continue the sequence and sends them on. Returns whether there were any. */
    boolean submit(List<Command> commands, long nowMs) {
        if (avatar == null || removing) {
            return false;
        }
        int before = unsettled.size();
        for (Command command : commands) {
            if (command.number() == avatar.lastCommand() + unsettled.size() + 1) {
                unsettled.add(command);
            }
        }
        boolean fresh = unsettled.size() > before;
        if (place == Place.SETTLED && fresh) {
            if (!behind) {
                sendCommands(avatar);
            }
            retryMs = Math.min(retryMs, nowMs + patience.waitMs());
        }
        return fresh;
    }

    /** The next commands tell the zone that the Player has its dispatches up to this number. */
    void noteDispatched(long number) {
        dispatched = number;
    }

    /** Takes in a zone's answer. */
    void hear(ToPlayer news, long nowMs) {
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
    void forward(Parcel.ForRule mail, long nowMs) {
        if (avatar == null || !isInWorld() || removing) {
            courier.bounce(mail, Answer.Outcome.GONE, nowMs);
        } else if (parcels.bytes() > Courier.MAX_WAITING_BYTES) {
            counters.overLimit(
                    Counters.Event.LETTERS_LOST,
                    Courier.senderOf(mail),
                    "it is dropped, since 4 MiB wait for the entity " + id);
            courier.bounce(mail, Answer.Outcome.FAILED, nowMs);
        } else {
            Parcel parcel =
                    Parcel.after(Math.max(lastParcel, avatar.persona().agenda().lastParcel()), mail, nowMs);
            lastParcel = parcel.number();
            parcels.add(parcel, nowMs);
        }
    }

    private void sendParcels(List<Parcel> batch) {
        if (avatar != null && place == Place.SETTLED) {
            post.toZone(avatar.zone(), new ToZone.Forward(id, avatar.epoch(), batch));
        }
    }

    /** Asks the zone how the entity is. One that has lost it says so, and then gets it back. */
    void inquire() {
        sendParcels(List.of());
    }

    void recheck(long nowMs) {
        press(nowMs);
        inquire();
    }

    void retryIfDue(long nowMs) {
        if (parcels.retryIfDue(nowMs)) {
            counters.count(Counters.Event.RETRIES);
        }
        if (retryMs <= nowMs) {
            counters.count(Counters.Event.RETRIES);
            if (!behind) {
                patience.runOut();
            }
            press(nowMs);
        }
    }

    private void handedOver(ToPlayer.HandedOver handed, long nowMs) {
        Avatar successor = handed.avatar();
        if (avatar != null && isBehind(successor, avatar)) {
            outbid(successor, avatar, nowMs);
        } else if (avatar == null || successor.epoch() > avatar.epoch()) {
            if (avatar != null && handed.formerEpoch() != avatar.epoch()) {
                removeSuperseded(successor);
            }
            adopt(successor, Place.ARRIVING, nowMs);
            retryMs = nowMs + patience.waitMs();
        }
    }

    private void here(ToPlayer.Here here, long nowMs) {
        Avatar reported = here.avatar();
        Avatar known = avatar;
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
        if (known != null && sameStay && (place == Place.NOWHERE || !reported.isAtLeast(known))) {
            return;
        }
        boolean arrived = !sameStay || place == Place.ARRIVING;
        boolean progressed = known != null && reported.lastCommand() > known.lastCommand();
        removeSuperseded(reported);
        adopt(reported, Place.SETTLED, nowMs);
        zoneIncarnation = here.incarnation();
        if (arrived || progressed) {
            patience.answered();
        }
        if (arrived) {
            press(nowMs);
            parcels.send(nowMs);
        } else if (progressed && !removing) {
            behind = !unsettled.isEmpty() && (behind || reported.persona().isFull());
            retryMs = unsettled.isEmpty() ? Machine.NEVER : behind ? nowMs : nowMs + patience.waitMs();
        }
    }

    /** From the incarnation that confirmed the avatar, this is only a late message. From another, the zone lost it. */
    private void absent(ToPlayer.Absent absent, long nowMs) {
        if (avatar != null
                && place == Place.SETTLED
                && !removing
                && absent.epoch() == avatar.epoch()
                && absent.incarnation() != zoneIncarnation) {
            restore(avatar, avatar.epoch(), nowMs);
        }
    }

    /** Whether an older copy, or one from before its last login, has gained a higher epoch by going on to another zone. */
    private boolean isBehind(Avatar reported, Avatar known) {
        return isInWorld()
                && reported.epoch() > known.epoch()
                && (reported.lastCommand() < known.lastCommand()
                        || reported.persona().line().version()
                                < known.persona().line().version());
    }

    /** Keeps the known state, under an epoch above that of another copy. */
    private void outbid(Avatar stray, Avatar known, long nowMs) {
        restore(known, stray.epoch(), nowMs);
        if (!stray.zone().equals(known.zone())) {
            removeStray(stray);
        }
    }

    /**
     * For when the keeper turns to a copy that may not descend from the one that it knew. Left to report in their own
     * time, two copies that keep crossing borders would take turns at having the higher epoch, and neither would go.
     */
    private void removeSuperseded(Avatar newer) {
        if (avatar != null && isInWorld() && !avatar.zone().equals(newer.zone()) && avatar.epoch() < newer.epoch()) {
            removeStray(avatar);
        }
    }

    private void removeStray(Avatar stray) {
        post.toZone(stray.zone(), new ToZone.Remove(id, stray.epoch(), null));
    }

    private void restore(Avatar known, long outbidEpoch, long nowMs) {
        counters.count(Counters.Event.RESTORES);
        place(known.handedTo(known.zone(), Math.max(nowMs, outbidEpoch + 1)), nowMs);
    }

    private void gone(ToPlayer.Gone gone, long nowMs) {
        Avatar last = gone.last();
        if (last != null && (avatar == null || last.isAtLeast(avatar))) {
            removeSuperseded(last);
            adopt(last, place, nowMs);
        }
        if (avatar != null && gone.epoch() == avatar.epoch() && gone.zone().equals(avatar.zone())) {
            place = Place.NOWHERE;
            removing = false;
            parcels.drain().forEach(parcel -> courier.bounce(parcel.content(), Answer.Outcome.GONE, nowMs));
            retryMs = Machine.NEVER;
        }
    }

    private void adopt(Avatar newer, Place newPlace, long nowMs) {
        avatar = newer.holding(Purse.EMPTY);
        place = newPlace;
        parcels.acknowledge(newer.persona().agenda().lastParcel(), nowMs);
        while (!unsettled.isEmpty() && unsettled.getFirst().number() <= newer.lastCommand()) {
            unsettled.removeFirst();
        }
    }

    /** Sends whatever the avatar's zone has yet to confirm. */
    private void press(long nowMs) {
        Avatar known = avatar;
        retryMs = nowMs + patience.waitMs();
        behind = false;
        if (known == null || place == Place.NOWHERE) {
            retryMs = Machine.NEVER;
        } else if (removing) {
            post.toZone(known.zone(), new ToZone.Remove(id, known.epoch(), known.holding(purse)));
        } else if (place == Place.ARRIVING) {
            post.toZone(known.zone(), new ToZone.Admit(known.holding(purse), null));
        } else if (unsettled.isEmpty()) {
            retryMs = Machine.NEVER;
        } else {
            sendCommands(known);
        }
    }

    /** From the oldest that is unsettled, so that the zone never finds a gap. */
    private void sendCommands(Avatar known) {
        List<Command> batch = Command.firstBatch(unsettled);
        behind = batch.size() < unsettled.size();
        post.toZone(known.zone(), new ToZone.Commands(id, known.epoch(), batch, dispatched));
    }

    Bag pack() {
        return new Bag(
                id,
                avatar,
                purse,
                place,
                zoneIncarnation,
                removing,
                List.copyOf(unsettled),
                parcels.pack(),
                lastParcel);
    }

    void unpack(Bag bag, long nowMs) {
        avatar = bag.avatar;
        purse = bag.purse;
        place = bag.place;
        zoneIncarnation = bag.zoneIncarnation;
        removing = bag.removing;
        lastParcel = bag.lastParcel;
        unsettled.addAll(bag.unsettled);
        press(nowMs);
        parcels.unpack(bag.parcels, nowMs);
    }
}
