package dev.plesio.server.core.zone;

import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.entity.riding.Riding;
import dev.plesio.server.core.rules.definition.KindRules;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.level.HoverCheck;
import dev.plesio.server.core.zone.riding.Rides;
import java.util.List;

/**
 * Runs what happens to an entity without any message: it follows its path, its {@link Triggers} and timers fire, it
 * crosses the border, and it is reported to its tracker. A tick visits only the entities for which something is due.
 */
final class EntityTicker extends ZonePart {
    private static final int PREFETCH_BATCH = 32;

    private final OwnedEntities entities;
    private final Triggers triggers;
    private final HoverCheck hoverCheck = new HoverCheck(environment, config);

    /** Never read. Writing it keeps the compiler from dropping {@link #prefetch}. */
    @SuppressWarnings("UnusedVariable")
    private transient long prefetched;

    EntityTicker(ZoneServices services, OwnedEntities entities) {
        super(services);
        this.entities = entities;
        this.triggers = new Triggers(services, entities);
    }

    void tick(long nowMs) {
        long tickMs = nowMs - Math.floorMod(nowMs, config.tickMs());
        List<OwnedEntity> due = entities.takeDue(nowMs);
        for (int i = 0; i < due.size(); i++) {
            if (i % PREFETCH_BATCH == 0) {
                prefetch(due, i);
            }
            visit(due.get(i), tickMs, nowMs);
        }
    }

    /** Each step may remove the entity or hand it over. */
    private void visit(OwnedEntity owned, long tickMs, long nowMs) {
        if (!owned.gone && owned.tickDueMs <= nowMs) {
            runRules(owned, tickMs, nowMs);
        }
        if (!owned.gone && owned.borderCheckMs <= nowMs) {
            checkBorder(owned, nowMs);
        }
        if (!owned.gone && owned.reportMs <= nowMs) {
            if (owned.hasPendingMessages()) {
                owned.clientMessagesTimer.backOff();
            }
            entities.report(owned, nowMs);
        }
        entities.reschedule(owned);
    }

    private void runRules(OwnedEntity owned, long tickMs, long nowMs) {
        long revision = owned.entity.gameplay().revision();
        if (owned.eventsDueMs <= nowMs) {
            runEvents(owned, nowMs);
        }
        long periodicMs = runPeriodicRules(owned, tickMs, nowMs);
        if (owned.gone) {
            return;
        }
        if (owned.eventsDueMs <= nowMs) {
            owned.eventsDueMs = nextEventMs(owned, nowMs);
        }
        owned.tickDueMs = Math.min(owned.eventsDueMs, periodicMs);
        owned.changedAtLastTick = owned.entity.gameplay().revision() != revision;
        // The tracker of a saved entity must be told of each change.
        if (owned.changedAtLastTick
                && (!owned.entity.isNpc() || config.game().persistence().has(owned.kind))) {
            entities.report(owned, nowMs);
        }
    }

    private void runEvents(OwnedEntity owned, long nowMs) {
        boolean arrived = false;
        if (LinkSilence.dueMs(owned.entity, owned.track, nowMs) <= nowMs) {
            entities.change(owned, LinkSilence.advance(owned.entity, owned.track, world(), nowMs), nowMs, nowMs);
        }
        VerifierState putDown = hoverCheck.whenOverdue(owned.entity, owned.track, nowMs);
        if (putDown != null && owned.isReady()) {
            counters.count(Refusal.REFUSAL_HOVERING);
            entities.change(owned, EntityUpdater.afterHovering(owned.entity, putDown), nowMs, nowMs);
        }
        if (locomotionDueMs(owned) <= nowMs) {
            entities.apply(owned, entity -> ruleRunner.followPath(entity, nowMs), nowMs);
            arrived = !owned.entity.gameplay().locomotion().hasPath();
        }
        if (owned.entity.riding().isActive()) {
            runRides(owned, nowMs);
        }
        triggers.run(owned, nowMs);
        if (arrived && !owned.entity.gameplay().locomotion().hasPath()) {
            entities.apply(owned, entity -> ruleRunner.runArrivalRules(entity, nowMs), nowMs);
        }
        while (owned.isReady() && owned.entity.gameplay().timers().dueMs() <= nowMs) {
            entities.apply(owned, entity -> ruleRunner.runDue(entity, nowMs), nowMs);
        }
    }

    /**
     * Returns when one can next be due. Periods are counted up to the tick's nominal time, so that a late tick does not
     * make the next one skip a rule. The count is stored first, since a rule may send the entity to another zone.
     */
    private long runPeriodicRules(OwnedEntity owned, long tickMs, long nowMs) {
        KindRules kind = owned.kind;
        List<KindRules.Periodic> periodic = kind.periodic();
        long sinceMs = owned.periodsMs;
        owned.periodsMs = Math.max(sinceMs, tickMs);
        long nextMs = StateMachine.NEVER;
        for (int i = 0; i < periodic.size(); i++) {
            KindRules.Periodic rule = periodic.get(i);
            long dueMs = rule.nextAfter(sinceMs, owned.entity.id());
            if (dueMs <= tickMs && owned.kind == kind && owned.isReady()) {
                RuleEntity entity = toRuleEntity(owned.entity, owned.track);
                entities.commit(owned, ruleRunner.runPeriodic(entity, rule, nowMs), nowMs);
                dueMs += rule.periodMs();
            }
            nextMs = Math.min(nextMs, dueMs);
        }
        return owned.kind == kind ? nextMs : nowMs;
    }

    /** Hands over an entity that has gone past the border's margin, or else schedules its next check. */
    private void checkBorder(OwnedEntity owned, long nowMs) {
        Vec3 position = owned.track.positionAt(nowMs);
        double roomM = world().grid().roomIn(key, position);
        if (roomM < 0) {
            entities.handOver(owned, world().grid().zoneAt(position).in(key.world()), nowMs);
        } else {
            long soonestMs = nowMs + 1 + (long) (roomM / owned.track.rules().maxSpeed() * 1000);
            owned.borderCheckMs = nowMs >= owned.track.stopMs() ? StateMachine.NEVER : soonestMs;
        }
    }

    private long nextEventMs(OwnedEntity owned, long nowMs) {
        if (!owned.isReady()) {
            return nowMs + 1;
        }
        long timerMs = Math.min(owned.entity.gameplay().timers().dueMs(), ridesDueMs(owned, nowMs));
        long motionMs = Math.min(locomotionDueMs(owned), LinkSilence.dueMs(owned.entity, owned.track, nowMs));
        motionMs = Math.min(motionMs, hoverCheck.dueMs(owned.entity, owned.track, nowMs));
        return Math.min(Math.min(timerMs, motionMs), triggers.dueMs(owned, nowMs));
    }

    /** Events that these rules cause wait for the next tick, so that a rule which asks again cannot block the zone. */
    private void runRides(OwnedEntity owned, long nowMs) {
        for (int left = owned.entity.riding().events().size(); left > 0; left--) {
            entities.apply(owned, entity -> ruleRunner.runRideEvent(entity, nowMs), nowMs);
        }
        if (owned.ridesDueMs <= nowMs && owned.isReady()) {
            owned.ridesDueMs = nowMs + Rides.RENEW_MS;
            Rides rides = entities.rides();
            entities.apply(owned, entity -> rides.countRenewal(entity, nowMs), nowMs);
            rides.renew(owned.entity, nowMs);
        }
    }

    private static long ridesDueMs(OwnedEntity owned, long nowMs) {
        Riding riding = owned.entity.riding();
        return !riding.isActive() ? StateMachine.NEVER : riding.events().isEmpty() ? owned.ridesDueMs : nowMs + 1;
    }

    private static long locomotionDueMs(OwnedEntity owned) {
        return owned.entity.gameplay().locomotion().dueMs(owned.track.motion(), owned.track.rules());
    }

    /**
     * Loads a batch of entities into the processor's cache. Each is a tree of small objects, whose cache misses were most
     * of a short rule's time. In a loop this tight, the misses of many chains overlap.
     */
    private void prefetch(List<OwnedEntity> batch, int from) {
        long sum = 0;
        for (int i = Math.min(batch.size(), from + PREFETCH_BATCH) - 1; i >= from; i--) {
            OwnedEntity owned = batch.get(i);
            GameplayState gameplay = owned.entity.gameplay();
            sum += owned.tickDueMs
                    + gameplay.revision()
                    + gameplay.locomotion().legEndMs()
                    + gameplay.sent().lastNumber();
            if (owned.changedAtLastTick) {
                sum += gameplay.encodedState().whole().length
                        + owned.entity.motion().timeMs()
                        + owned.track.motion().walkMs();
            }
        }
        prefetched = sum;
    }
}
