package dev.plesio.server.world;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.game.Persona;
import dev.plesio.server.mail.Utterance;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One square of the world. It owns the avatars that live in it, carries out their commands, tells its watchers once a tick
 * what changed, and hands an avatar to the neighbour when it is past the border. It ticks only when something is due.
 */
public final class Zone implements Machine<ToZone> {
    /** A keeper that has said nothing for this long is reminded of its avatar, and disowns it if it is a stray. */
    private static final long INQUIRY_MS = 10_000;

    private static final long DISPATCH_RETRY_MS = 300;

    private static final class Resident {
        Avatar avatar;
        Track track;
        ToMirror.Entry entry;
        long borderCheckMs;
        long inquiryMs;

        /** Local messages up to this number have gone out with a tick. */
        long lastBroadcast;

        Resident(Avatar avatar, Track track, long arrivalMs) {
            this.avatar = avatar;
            this.track = track;
            this.entry = entryOf(avatar, arrivalMs);
            this.lastBroadcast = avatar.persona().sent().lastNumber();
        }
    }

    private final ZoneKey key;
    private final long incarnation;
    private final WorldRules rules;
    private final WorldInfo world;
    private final Post post;
    private final Counters counters;
    private final Judge judge;
    private final Broadcast broadcast;
    private final Departed departed;
    private final Long2ObjectMap<Resident> residents = new Long2ObjectOpenHashMap<>();
    private long dueMs = NEVER;

    public Zone(ZoneKey key, WorldRules rules, Post post, Counters counters, long nowMs) {
        this.key = key;
        this.incarnation = nowMs;
        this.rules = rules;
        this.world = rules.info();
        this.post = post;
        this.counters = counters;
        this.judge = new Judge(rules, counters, new SplittableRandom(nowMs ^ (long) key.hashCode() << 32));
        this.broadcast = new Broadcast(key, incarnation, post);
        this.departed = new Departed(key, post, counters);
    }

    @Override
    public void receive(ToZone message, long nowMs) {
        if (message instanceof ToZone.Commands commands) {
            obey(commands, nowMs);
        } else if (message instanceof ToZone.Admit admit) {
            admit(admit, nowMs);
        } else if (message instanceof ToZone.Admitted admitted) {
            departed.acknowledge(admitted, nowMs);
        } else if (message instanceof ToZone.Remove remove) {
            remove(remove.id(), remove.epoch(), nowMs);
        } else if (message instanceof ToZone.Dispatched dispatched) {
            forgetDispatches(dispatched, nowMs);
        } else if (message instanceof ToZone.Restate restate) {
            restate(restate, nowMs);
        } else if (message instanceof ToZone.Watch watch) {
            dueBy(broadcast.watch(watch, this::entries, departed::departures, nowMs));
        } else if (message instanceof ToZone.Unwatch unwatch) {
            broadcast.unwatch(unwatch.node(), unwatch.loop());
        }
    }

    @Override
    public void wake(long nowMs) {
        dueMs = NEVER;
        for (Iterator<Resident> all = residents.values().iterator(); all.hasNext(); ) {
            Resident resident = all.next();
            resident.lastBroadcast = resident.avatar.persona().sent().lastNumber();
            if (resident.borderCheckMs <= nowMs && handOverIfPastBorder(resident, nowMs)) {
                all.remove();
                continue;
            }
            if (resident.inquiryMs <= nowMs) {
                report(resident, nowMs);
            }
            dueBy(Math.min(resident.borderCheckMs, resident.inquiryMs));
        }
        dueBy(departed.tick(nowMs));
        dueBy(broadcast.tick(nowMs));
    }

    @Override
    public long nextWakeMs() {
        return rules.tickAtOrAfter(dueMs);
    }

    @Override
    public boolean isFinished() {
        return residents.isEmpty() && departed.isEmpty() && !broadcast.isWatched();
    }

    /** The avatars that this zone owns now. */
    public List<Avatar> residents() {
        return residents.values().stream().map(resident -> resident.avatar).toList();
    }

    private void obey(ToZone.Commands batch, long nowMs) {
        Resident resident = residents.get(batch.id());
        if (resident != null && resident.avatar.epoch() == batch.epoch()) {
            for (Command command : batch.commands()) {
                if (command.number() == resident.avatar.lastCommand() + 1
                        && !resident.avatar.persona().isFull()) {
                    // Observers draw a walk unsmoothed, so it must not wait for a fuller frame.
                    long sinceMs = command.arrivalMs()
                            - (command.wish() instanceof Command.Walk ? rules.latencyTargetMs() : 0);
                    change(resident, judge.obey(resident.avatar, command, nowMs), sinceMs, nowMs);
                }
            }
        }
        if (!answer(batch.id(), batch.epoch(), nowMs)) {
            post.toPlayer(batch.id(), new ToPlayer.Absent(batch.epoch(), incarnation));
        }
    }

    private void change(Resident resident, Avatar changed, long sinceMs, long nowMs) {
        countUnheard(resident, changed.persona().sent().utterances());
        resident.avatar = changed;
        resident.track = world.track(changed.motion());
        resident.entry = entryOf(changed, sinceMs);
        publish(resident, nowMs);
    }

    /** Counts the local messages that newer ones have pushed out before a tick could carry them. */
    private void countUnheard(Resident resident, List<Utterance> after) {
        long firstKept = after.isEmpty() ? 0 : after.get(0).letter().number();
        for (Utterance utterance : resident.entry.utterances()) {
            long number = utterance.letter().number();
            if (number < firstKept && number > resident.lastBroadcast) {
                counters.count(Counters.Event.LOCAL_MESSAGES_DROPPED);
            }
        }
    }

    private void forgetDispatches(ToZone.Dispatched dispatched, long nowMs) {
        Resident resident = residents.get(dispatched.id());
        if (resident != null) {
            resident.avatar = resident.avatar.with(resident.avatar.persona().dispatched(dispatched.number()));
            if (resident.avatar.persona().undispatchedBytes() == 0) {
                resident.inquiryMs = nowMs + INQUIRY_MS;
            }
        }
    }

    private void restate(ToZone.Restate restate, long nowMs) {
        Resident resident = residents.get(restate.id());
        if (resident != null) {
            Persona persona = resident.avatar.persona();
            if (restate.line().version() > persona.line().version() && !persona.isFull()) {
                change(resident, judge.restate(resident.avatar, restate.line(), nowMs), nowMs, nowMs);
            }
            report(resident, nowMs);
        }
    }

    private void admit(ToZone.Admit admit, long nowMs) {
        Avatar avatar = admit.avatar();
        if (admit.from() != null) {
            post.toZone(admit.from(), new ToZone.Admitted(avatar.id(), avatar.epoch()));
        }
        if (!answer(avatar.id(), avatar.epoch(), nowMs)) {
            Resident resident = new Resident(
                    avatar.persona().joining() ? judge.join(avatar, nowMs) : avatar,
                    world.track(avatar.motion()),
                    nowMs);
            departed.forget(avatar.id());
            residents.put(avatar.id(), resident);
            publish(resident, nowMs);
            report(resident, nowMs);
        }
    }

    private void remove(long id, long epoch, long nowMs) {
        Resident resident = residents.get(id);
        boolean removable = resident == null ? departed.fateOf(id, epoch) == null : resident.avatar.epoch() <= epoch;
        if (removable) {
            residents.remove(id);
            departed.bury(id, epoch, resident == null ? null : resident.avatar, nowMs);
            // Also for one that never arrived: mirrors are holding on to it until this zone reports.
            broadcast.departed(new ToMirror.Departure(id, epoch, false));
            dueBy(nowMs + 1);
        }
        answer(id, epoch, nowMs);
    }

    /** Tells the keeper what became of its avatar with this epoch, unless this zone has never had it. */
    private boolean answer(long id, long epoch, long nowMs) {
        Resident resident = residents.get(id);
        if (resident != null && resident.avatar.epoch() >= epoch) {
            report(resident, nowMs);
            return true;
        }
        ToPlayer fate = departed.fateOf(id, epoch);
        if (fate != null) {
            post.toPlayer(id, fate);
        }
        return fate != null;
    }

    private boolean handOverIfPastBorder(Resident resident, long nowMs) {
        Vec3 position = resident.track.positionAt(nowMs);
        double roomM = world.grid().roomIn(key, position);
        if (roomM >= 0) {
            long soonestMs = nowMs + 1 + (long) (roomM / world.rules().maxSpeed() * 1000);
            resident.borderCheckMs = nowMs >= resident.track.stopMs() ? NEVER : soonestMs;
            return false;
        }
        Avatar frozen = resident.avatar;
        counters.count(Counters.Event.HANDOFFS);
        departed.handOver(frozen, frozen.handedTo(world.grid().zoneAt(position), nowMs), nowMs);
        broadcast.departed(new ToMirror.Departure(frozen.id(), frozen.epoch(), true));
        return true;
    }

    private void publish(Resident resident, long nowMs) {
        broadcast.changed(resident.entry);
        resident.borderCheckMs = nowMs;
        dueBy(nowMs + 1);
    }

    private void report(Resident resident, long nowMs) {
        resident.inquiryMs =
                nowMs + (resident.avatar.persona().undispatchedBytes() > 0 ? DISPATCH_RETRY_MS : INQUIRY_MS);
        dueBy(resident.inquiryMs);
        post.toPlayer(resident.avatar.id(), new ToPlayer.Here(resident.avatar, incarnation));
    }

    private List<ToMirror.Entry> entries() {
        return residents.values().stream().map(resident -> resident.entry).toList();
    }

    private void dueBy(long timeMs) {
        dueMs = Math.min(dueMs, timeMs);
    }

    private static ToMirror.Entry entryOf(Avatar avatar, long arrivalMs) {
        Motion motion = avatar.motion();
        Persona persona = avatar.persona();
        return new ToMirror.Entry(
                avatar.id(),
                avatar.epoch(),
                arrivalMs,
                motion.timeMs(),
                MotionRecords.encodeBody(motion),
                persona.sheet().forAll(),
                persona.line().peer(),
                persona.visibility(),
                persona.sent().utterances());
    }
}
