package dev.plesio.server.world;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.game.Stage;
import dev.plesio.server.mail.Utterance;
import dev.plesio.server.store.Purse;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The entities that one zone owns. It takes them in, tells watchers and neighbours of each change and keepers of where
 * they are, and hands one over when it is past the border.
 */
final class Residents {
    /** A keeper that has said nothing for this long is reminded of its entity, and disowns it if it is a stray. */
    private static final long INQUIRY_MS = 10_000;

    private final ZoneKey key;
    private final long incarnation;
    private final Stage stage;
    private final Post post;
    private final Counters counters;
    private final Broadcast broadcast;
    private final Haunts haunts;
    private final Departed departed;
    private final Long2ObjectMap<Resident> byId = new Long2ObjectOpenHashMap<>();
    private int players;
    private long dueMs = Machine.NEVER;

    Residents(Stage stage, long incarnation, Broadcast broadcast, Haunts haunts, Post post, Counters counters) {
        this.key = stage.key();
        this.incarnation = incarnation;
        this.stage = stage;
        this.broadcast = broadcast;
        this.haunts = haunts;
        this.post = post;
        this.counters = counters;
        this.departed = new Departed(key, post, counters);
    }

    Departed departed() {
        return departed;
    }

    Collection<Resident> all() {
        return byId.values();
    }

    @Nullable
    Resident find(long id) {
        return byId.get(id);
    }

    boolean hasPlayers() {
        return players > 0;
    }

    boolean isEmpty() {
        return byId.isEmpty();
    }

    /** Whether an entity with this epoch is here or has been. */
    boolean knows(long id, long epoch) {
        Resident resident = byId.get(id);
        return (resident != null && resident.avatar.epoch() >= epoch) || departed.fateOf(id, epoch) != null;
    }

    /** One whose first rule has sent it elsewhere is passed on unseen. */
    void admit(Avatar avatar, long nowMs) {
        departed.forget(avatar.id());
        Resident resident = new Resident(avatar, stage.world(), nowMs);
        if (byId.put(avatar.id(), resident) == null && !avatar.isNpc()) {
            players++;
        }
        if (avatar.zone().equals(key)) {
            publish(resident, nowMs);
        } else {
            handOver(resident, avatar.zone(), nowMs);
        }
    }

    /** Takes what a command or a rule has made of a resident. The latency target counts from {@code sinceMs}. */
    void change(Resident resident, Avatar changed, long sinceMs, long nowMs) {
        if (!changed.zone().world().equals(key.world())) {
            resident.become(changed, stage.world(), sinceMs);
            handOver(resident, changed.zone(), nowMs);
            return;
        }
        countUnheard(resident, changed.persona().sent().utterances());
        if (resident.become(changed, stage.world(), sinceMs)) {
            publish(resident, nowMs);
        }
        resident.routineMs = nowMs;
        dueMs = Math.min(dueMs, nowMs + 1);
        if (changed.persona().isRemoved()) {
            bury(changed.id(), changed.epoch(), changed, nowMs);
            answer(changed.id(), changed.epoch(), nowMs);
        } else if (!changed.zone().equals(key)) {
            handOver(resident, changed.zone(), nowMs);
        }
    }

    /** Also for one that never arrived: mirrors are holding on to it until this zone reports. */
    void bury(long id, long epoch, @Nullable Avatar last, long nowMs) {
        departed.bury(id, epoch, last, nowMs);
        leave(new ToMirror.Departure(id, epoch, false), nowMs);
    }

    void forgetDispatches(long id, long upTo, long nowMs) {
        Resident resident = byId.get(id);
        if (resident != null && resident.avatar.persona().undispatchedBytes() > 0) {
            resident.avatar = resident.avatar.with(resident.avatar.persona().dispatched(upTo));
            if (resident.avatar.persona().undispatchedBytes() == 0) {
                resident.patience.answered();
                resident.inquiryMs = nowMs + INQUIRY_MS;
            }
        }
    }

    /** Tells the keeper what has become of its entity with this epoch. */
    void answer(long id, long epoch, long nowMs) {
        Resident resident = byId.get(id);
        if (resident != null && resident.avatar.epoch() >= epoch) {
            report(resident, nowMs);
        } else {
            post.toPlayer(
                    id,
                    Objects.requireNonNullElseGet(
                            departed.fateOf(id, epoch), () -> new ToPlayer.Absent(epoch, incarnation)));
        }
    }

    void seek(ToZone.Seek seek, long nowMs) {
        Resident resident = byId.get(seek.id());
        if (resident != null) {
            report(resident, nowMs);
        } else if (seek.hops() > 0 && departed.fateOf(seek.id(), 0) instanceof ToPlayer.HandedOver handed) {
            post.toZone(handed.avatar().zone(), new ToZone.Seek(seek.id(), seek.hops() - 1));
        }
    }

    void report(Resident resident, long nowMs) {
        resident.inquiryMs =
                nowMs + (resident.avatar.persona().undispatchedBytes() > 0 ? resident.patience.waitMs() : INQUIRY_MS);
        dueMs = Math.min(dueMs, resident.inquiryMs);
        post.toPlayer(resident.avatar.id(), new ToPlayer.Here(resident.avatar.holding(Purse.EMPTY), incarnation));
    }

    void runRoutines(Routine routine, long nowMs) {
        for (Resident resident : byId.values().toArray(Resident[]::new)) {
            if (resident.routineMs <= nowMs) {
                routine.run(resident, nowMs);
            }
        }
    }

    /** Hands over those that are past the border, and sends what has changed. */
    void tick(long nowMs) {
        Resident[] present = byId.values().toArray(Resident[]::new);
        for (Resident resident : present) {
            if (resident.borderCheckMs <= nowMs) {
                handOverIfPastBorder(resident, nowMs);
            }
            if (!resident.gone && resident.inquiryMs <= nowMs) {
                if (resident.avatar.persona().undispatchedBytes() > 0) {
                    resident.patience.runOut();
                }
                report(resident, nowMs);
            }
        }
        dueMs = Math.min(departed.tick(nowMs), Math.min(broadcast.tick(nowMs), haunts.tick(nowMs)));
        for (Resident resident : present) {
            if (!resident.gone) {
                resident.lastBroadcast = resident.avatar.persona().sent().lastNumber();
                dueMs = Math.min(
                        Math.min(dueMs, resident.routineMs), Math.min(resident.borderCheckMs, resident.inquiryMs));
            }
        }
        dueMs = Math.max(dueMs, nowMs + 1);
    }

    void dueBy(long timeMs) {
        dueMs = Math.min(dueMs, timeMs);
    }

    long dueMs() {
        return dueMs;
    }

    /** Counts the local messages that newer ones have pushed out before a tick could carry them. */
    private void countUnheard(Resident resident, List<Utterance> after) {
        long firstKept = after.isEmpty() ? 0 : after.get(0).letter().number();
        for (Utterance utterance : resident.avatar.persona().sent().utterances()) {
            long number = utterance.letter().number();
            if (number < firstKept && number > resident.lastBroadcast) {
                counters.overLimit(
                        Counters.Event.LOCAL_MESSAGES_DROPPED,
                        "A local message",
                        "it is dropped, since the entity " + resident.avatar.id()
                                + " has shown too many bytes in one tick");
            }
        }
    }

    private void handOverIfPastBorder(Resident resident, long nowMs) {
        Vec3 position = resident.track.positionAt(nowMs);
        double roomM = stage.world().grid().roomIn(key, position);
        if (roomM >= 0) {
            long soonestMs = nowMs + 1 + (long) (roomM / resident.track.rules().maxSpeed() * 1000);
            resident.borderCheckMs = nowMs >= resident.track.stopMs() ? Machine.NEVER : soonestMs;
        } else {
            handOver(resident, stage.world().grid().zoneAt(position).in(key.world()), nowMs);
        }
    }

    /** Nobody who watches this zone need wait for an entity that has gone to another world. */
    private void handOver(Resident resident, ZoneKey owner, long nowMs) {
        Avatar frozen = resident.frozen();
        counters.count(Counters.Event.HANDOFFS);
        departed.handOver(frozen, frozen.handedTo(owner, nowMs), nowMs);
        leave(new ToMirror.Departure(frozen.id(), frozen.epoch(), owner.world().equals(key.world())), nowMs);
    }

    private void leave(ToMirror.Departure departure, long nowMs) {
        Resident resident = byId.remove(departure.id());
        if (resident != null) {
            resident.gone = true;
            players -= resident.avatar.isNpc() ? 0 : 1;
        }
        broadcast.departed(departure);
        haunts.departed(departure);
        stage.figures().depart(departure.id(), departure.epoch(), key, departure.handedOver(), nowMs);
        dueMs = Math.min(dueMs, nowMs + 1);
    }

    private void publish(Resident resident, long nowMs) {
        broadcast.changed(resident.entry);
        if (stage.hasQueries()) {
            haunts.changed(resident);
            stage.figures().put(resident.likeness(), key, stage.world(), nowMs);
        }
        resident.borderCheckMs = nowMs;
        dueMs = Math.min(dueMs, nowMs + 1);
    }
}
