package dev.plesio.server.world;

import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.game.Body;
import dev.plesio.server.game.Effects;
import dev.plesio.server.game.Figures;
import dev.plesio.server.game.Guard;
import dev.plesio.server.game.NpcIds;
import dev.plesio.server.game.Referee;
import dev.plesio.server.game.Stage;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Parcel;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One square of a world. It hands each message to one of its parts, and wakes them in order on a tick, which comes only
 * when something is due. {@link Residents} owns its entities, {@link Steward} serves their keepers, {@link Routine}
 * runs what falls due for them, and {@link Broadcast} and {@link Haunts} tell watchers and neighbours what changed.
 */
public final class Zone implements Movable<ToZone> {
    /** Rules may answer each other for ever, so a zone takes no more than this many messages from itself in a tick. */
    private static final int MAX_OWN_MESSAGES = 10_000;

    record Bag(
            List<Avatar> residents,
            List<Departed.Bag> departed,
            List<Keeper.Bag> brood,
            Courier.Bag courier,
            List<Doors.Bag> doors,
            Vigil.Bag vigil,
            Heritage.Bag heritage,
            List<Watchers.Watcher> watchers,
            List<ZoneKey> listeners,
            List<ToZone> toSelf) {}

    private final ZoneKey key;
    private final WorldRules rules;
    private final ZonePost post;
    private final Counters counters;
    private final Guard guard;
    private final Stage stage;
    private final Judge judge;
    private final Courier courier;
    private final Broadcast broadcast;
    private final Haunts haunts;
    private final Neighbours neighbours;
    private final Residents residents;
    private final Routine routine;
    private final Steward steward;
    private final Brood brood;
    private final Doors doors;
    private final DoorUpdates doorUpdates;
    private final Admissions admissions;
    private final Vigil vigil;
    private final Heritage heritage;
    private long lastStepMs;
    private int ownMessages;

    public Zone(ZoneKey key, WorldRules rules, Post outside, Counters counters, long nowMs) {
        WorldInfo world = rules.info(key.world());
        NpcIds ids = new NpcIds(key, world);
        double rangeM = rules.game().rangeM(world);
        Figures figures = new Figures(
                key,
                2L * rules.maxRewindMs()
                        + rules.latencyTargetMs()
                        + 2L * world.rules().smoothingTimeMs());
        RandomGenerator random =
                new SplittableRandom(nowMs ^ (long) key.toString().hashCode() << 32);
        this.key = key;
        this.rules = rules;
        this.counters = counters;
        this.post = new ZonePost(key, ids, outside);
        this.guard = new Guard(
                rules.game().log().about("the zone " + key), counters::count, rules.tickMs(), counters.quotas());
        this.stage = new Stage(
                key,
                world,
                rules.atlas(),
                rules.spawns()::placeFor,
                ids,
                figures,
                rangeM,
                rules.latencyTargetMs(),
                random);
        this.judge = new Judge(rules, stage, new Referee(rules.game(), stage, guard, this::carryOut), counters);
        this.courier = new Courier(new Mailbox.OfZone(key), post, counters);
        this.broadcast = new Broadcast(key, nowMs, post);
        this.haunts = new Haunts(key, nowMs, world.grid(), rangeM, post);
        this.neighbours = new Neighbours(stage, post, counters);
        this.residents = new Residents(stage, nowMs, broadcast, haunts, post, counters);
        this.routine = new Routine(rules, stage, judge, residents);
        this.steward = new Steward(rules, judge, residents, routine);
        this.brood = new Brood(post, courier, counters);
        this.doors = new Doors(key, world, counters);
        this.doorUpdates = new DoorUpdates(doors, stage, broadcast, haunts, residents, routine, judge);
        this.admissions = new Admissions(rules.game().hasRules(), doors, doorUpdates, judge, residents, post);
        this.vigil = new Vigil(stage, residents, broadcast, ids, post);
        this.heritage = new Heritage(rules, stage, judge, brood, doorUpdates::patch, post, courier, counters);
    }

    @Override
    public void receive(ToZone message, long nowMs) {
        handle(message, nowMs);
        handleOwn(nowMs);
    }

    @Override
    public void wake(long nowMs) {
        counters.count(Counters.Event.TICKS);
        if (nowMs >= nextWakeMs() + rules.tickMs()) {
            counters.count(Counters.Event.LATE_TICKS);
        }
        ownMessages = 0;
        if (vigil.wake(nowMs)) {
            heritage.sleep(nowMs);
            brood.removeAll(nowMs);
            doorUpdates.sleep(nowMs);
        }
        if (vigil.isAsleep() && residents.isEmpty()) {
            neighbours.close(nowMs);
            doorUpdates.forgetNeighbours(nowMs);
        }
        doorUpdates.wake(nowMs);
        courier.wake(nowMs);
        brood.wake(nowMs);
        heritage.archive.wake(nowMs);
        neighbours.wake(nowMs);
        residents.runRoutines(routine, nowMs);
        handleOwn(nowMs);
        residents.tick(nowMs);
        handleOwn(nowMs);
    }

    @Override
    public long nextWakeMs() {
        long dueMs = Math.min(
                Math.min(Math.min(residents.dueMs(), doorUpdates.dueMs()), Math.min(courier.dueMs(), brood.dueMs())),
                Math.min(Math.min(neighbours.dueMs(), vigil.dueMs()), heritage.archive.dueMs()));
        return rules.tickAtOrAfter(post.isEmpty() ? dueMs : Math.min(dueMs, lastStepMs + 1));
    }

    @Override
    public boolean isFinished() {
        return heritage.archive.isLost()
                || (vigil.isAsleep()
                        && residents.isEmpty()
                        && residents.departed().isEmpty()
                        && brood.isEmpty()
                        && courier.isIdle()
                        && haunts.isEmpty()
                        && heritage.archive.isIdle()
                        && post.isEmpty());
    }

    @Override
    public void recheck(long nowMs) {
        residents.all().forEach(resident -> residents.report(resident, nowMs));
        brood.recheck(nowMs);
        handleOwn(nowMs);
    }

    @Override
    public void stop(long nowMs) {
        heritage.archive.stop(nowMs);
    }

    /** Watchers and neighbours find a new incarnation, and take a fresh copy. */
    @Override
    public void begin(@Nullable Object luggage, long nowMs) {
        if (!(luggage instanceof Bag bag)) {
            return;
        }
        vigil.unpack(bag.vigil);
        heritage.unpack(bag.heritage);
        doorUpdates.unpack(bag.doors, nowMs);
        bag.toSelf.forEach(message -> post.toZone(key, message));
        residents.departed().unpack(bag.departed);
        bag.residents.forEach(avatar -> residents.admit(avatar, nowMs));
        residents.dueBy(nowMs + 1);
        brood.unpack(bag.brood, nowMs);
        courier.unpack(bag.courier, nowMs);
        if (!vigil.isAsleep() || !residents.isEmpty()) {
            listen(nowMs);
        }
        bag.listeners.forEach(zone -> attend(new ToZone.Listen(zone, true), nowMs));
        bag.watchers.forEach(watcher -> attend(new ToZone.Watch(watcher.node(), watcher.loop(), false), nowMs));
        if (bag.heritage.awake() && !doors.areKnown(key)) {
            doorUpdates.start(nowMs);
        }
        handleOwn(nowMs);
    }

    @Override
    public void conclude(long nowMs) {
        heritage.archive.conclude(nowMs);
    }

    @Override
    public boolean awaitsStore() {
        return heritage.archive.awaitsStore();
    }

    @Override
    public Object pack() {
        return new Bag(
                residents.all().stream().map(Resident::frozen).toList(),
                residents.departed().pack(),
                brood.pack(),
                courier.pack(),
                doors.pack(),
                vigil.pack(),
                heritage.pack(),
                broadcast.pack(),
                haunts.pack(),
                post.pack());
    }

    /** The entities that this zone owns now. */
    public List<Avatar> residents() {
        return residents.all().stream().map(resident -> resident.avatar).toList();
    }

    /** Runs a rule that is not the game's, such as a test's. The zone starts first, if it is asleep. */
    public void perform(String name, Rules.ZoneRule rule, long nowMs) {
        start(nowMs);
        handleOwn(nowMs);
        judge.referee.perform(name, rule, nowMs);
        handleOwn(nowMs);
    }

    /** The same for a resident. Returns false if that is not here, or not ready for a rule. */
    public boolean perform(String name, long id, Rules.EntityRule<Subject> rule, long nowMs) {
        Resident resident = residents.find(id);
        if (resident == null || !resident.isReady()) {
            return false;
        }
        routine.apply(resident, body -> judge.referee.perform(name, body, rule, nowMs), nowMs);
        residents.answer(id, resident.avatar.epoch(), nowMs);
        handleOwn(nowMs);
        return true;
    }

    /** The doors that start rules set are among the zone's own messages, and players may have waited for them. */
    private void handleOwn(long nowMs) {
        lastStepMs = nowMs;
        drainOwn(nowMs);
        if (heritage.knowsDoors()) {
            doorUpdates.finishStart(nowMs);
        }
        admissions.advance(nowMs);
        drainOwn(nowMs);
    }

    private void drainOwn(long nowMs) {
        for (; ownMessages < MAX_OWN_MESSAGES && !post.isEmpty(); ownMessages++) {
            handle(post.take(), nowMs);
        }
        if (ownMessages == MAX_OWN_MESSAGES && !post.isEmpty()) {
            ownMessages++;
            guard.overLimit("messages among its zone's entities wait for the next tick");
        }
    }

    private void handle(ToZone message, long nowMs) {
        if (message instanceof ToZone.Commands commands) {
            residents.forgetDispatches(commands.id(), commands.dispatched(), nowMs);
            steward.obey(commands, nowMs);
        } else if (message instanceof ToZone.Ghosts ghosts) {
            if (neighbours.accepts(ghosts, nowMs)) {
                doorUpdates.set(ghosts.from(), ghosts.patches(), ghosts.doorsKnown(), nowMs);
                neighbours.apply(ghosts, nowMs);
            }
        } else if (message instanceof Carriage.Stored stored) {
            heritage.archive.receive(stored, nowMs);
        } else if (message instanceof Carriage carriage) {
            courier.receive(carriage, nowMs, content -> takeParcel(content, nowMs));
        } else if (message instanceof ToZone.Forward forward) {
            steward.deliver(forward, nowMs);
        } else if (message instanceof ToZone.News news) {
            brood.hear(news, nowMs).ifPresent(gone -> heritage.retire(gone, nowMs));
            heritage.touch(nowMs);
        } else if (message instanceof ToZone.Admit admit) {
            admit(admit, nowMs);
        } else if (message instanceof ToZone.Admitted admitted) {
            residents.departed().acknowledge(admitted, nowMs);
        } else if (message instanceof ToZone.Remove remove) {
            steward.remove(remove, nowMs);
        } else if (message instanceof ToZone.Dispatched dispatched) {
            residents.forgetDispatches(dispatched.id(), dispatched.number(), nowMs);
        } else if (message instanceof ToZone.Restate restate) {
            steward.restate(restate, nowMs);
        } else if (message instanceof ToZone.Seek seek) {
            residents.seek(seek, nowMs);
        } else {
            attend(message, nowMs);
        }
    }

    /** Serves those who listen to this zone, or need it awake. */
    private void attend(ToZone message, long nowMs) {
        if (message instanceof ToZone.Watch watch) {
            start(nowMs);
            residents.dueBy(broadcast.watch(
                    watch,
                    () -> residents.all().stream()
                            .map(resident -> resident.entry)
                            .toList(),
                    residents.departed()::departures,
                    nowMs));
        } else if (message instanceof ToZone.Unwatch unwatch) {
            broadcast.unwatch(unwatch.node(), unwatch.loop());
        } else if (message instanceof ToZone.Listen listen) {
            haunts.listen(listen, residents.all(), nowMs);
            residents.dueBy(nowMs + Watchers.LEASE_MS);
        } else if (message instanceof ToZone.StayAwake stay) {
            if (stay.start()) {
                start(nowMs);
            } else if (!vigil.isAsleep()) {
                vigil.hold(nowMs);
            }
        }
    }

    private void start(long nowMs) {
        if (vigil.start(nowMs)) {
            listen(nowMs);
            doorUpdates.start(nowMs);
            judge.referee.startZone(nowMs);
            heritage.start(nowMs);
        }
    }

    private void listen(long nowMs) {
        if (rules.game().hasRules()) {
            neighbours.open(nowMs);
        }
    }

    private void takeParcel(Parcel.Content content, long nowMs) {
        if (content instanceof Parcel.ForRule mail) {
            brood.forward(mail, nowMs);
        } else if (content instanceof Parcel.Repatch repatch) {
            keepUntilSleep(nowMs);
            Patch patch = heritage.settle(repatch, nowMs);
            doorUpdates.patch(patch, nowMs);
            if (!doors.own().contains(patch)) {
                rules.game()
                        .log()
                        .about("the zone " + key)
                        .overLimit(
                                "The rule for " + repatch.rule(),
                                "its door does not change, since the zone has " + Doors.MAX_PATCHES);
            }
        } else if (content instanceof Parcel.Transact transact) {
            heritage.archive.transact(transact, nowMs);
        }
    }

    /** What rules do in a zone gives it something to put away, but is no reason to stay awake. */
    private void keepUntilSleep(long nowMs) {
        if (vigil.isAsleep()) {
            vigil.hold(nowMs);
        }
    }

    private void carryOut(Effects effects, long nowMs) {
        for (Body npc : effects.spawns()) {
            keepUntilSleep(nowMs);
            if (!brood.spawn(judge.create(npc, nowMs), nowMs)) {
                guard.overLimit("its NPC does not appear, since the zone or the node has its limit");
            }
        }
        effects.pinned().ifPresent(pinned -> vigil.setPinned(pinned, nowMs));
        courier.carryOut(effects, guard, nowMs);
    }

    private void admit(ToZone.Admit admit, long nowMs) {
        Avatar avatar = admit.avatar();
        if (!residents.knows(avatar.id(), avatar.epoch())) {
            listen(nowMs);
            if (!avatar.isNpc()) {
                start(nowMs);
                vigil.noteArrival(nowMs);
            }
        }
        admissions.request(admit, nowMs);
    }
}
