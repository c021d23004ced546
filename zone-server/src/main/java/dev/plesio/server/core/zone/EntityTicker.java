package dev.plesio.server.core.zone;

import dev.plesio.game.Entity;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.entity.TriggerState;
import dev.plesio.server.core.rules.definition.KindRules;
import dev.plesio.server.core.runtime.StateMachine;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs what happens to an entity without any message: it follows its path, touches others, enters places, and its
 * timers fire.
 */
final class EntityTicker extends ZonePart {
    /** An entity is in its zone or just beyond, and has come from no further than this since the last tick. */
    private static final double STRIDE_M = 64;

    /** The path between two checks is taken to be straight, so they are never far apart. */
    private static final long MAX_PLACE_CHECK_MS = 250;

    private final EntityUpdater updater;
    private final OwnedEntities entities;
    /** A cache. */
    private final transient Map<KindRules, List<TriggerState.Inside>> placesByKind = new HashMap<>();

    EntityTicker(ZoneServices services, EntityUpdater updater, OwnedEntities entities) {
        super(services);
        this.updater = updater;
        this.entities = entities;
    }

    void tick(long nowMs) {
        long tickMs = nowMs - Math.floorMod(nowMs, config.tickMs());
        entities.forEachDue(nowMs, owned -> run(owned, tickMs, nowMs));
    }

    private void run(OwnedEntity owned, long tickMs, long nowMs) {
        long revision = owned.entity.gameplay().revision();
        if (owned.eventsDueMs <= nowMs) {
            runEvents(owned, nowMs);
        }
        runPeriodicRules(owned, tickMs, nowMs);
        if (owned.gone) {
            return;
        }
        if (owned.eventsDueMs <= nowMs) {
            owned.eventsDueMs = nextEventMs(owned, nowMs);
        }
        owned.tickDueMs =
                Math.min(owned.eventsDueMs, kindOf(owned).nextPeriodAfter(owned.periodsMs, owned.entity.id()));
        owned.changedAtLastTick = owned.entity.gameplay().revision() != revision;
        if (owned.changedAtLastTick && isSaved(owned)) {
            entities.report(owned, nowMs);
        }
    }

    private void runEvents(OwnedEntity owned, long nowMs) {
        boolean arrived = false;
        if (LinkSilence.dueMs(owned.entity, owned.track, nowMs) <= nowMs) {
            entities.change(owned, LinkSilence.advance(owned.entity, owned.track, world(), nowMs), nowMs, nowMs);
        }
        if (locomotionDueMs(owned) <= nowMs) {
            apply(owned, entity -> ruleRunner.followPath(entity, nowMs), nowMs);
            arrived = !owned.entity.gameplay().locomotion().hasPath();
        }
        runTriggers(owned, nowMs);
        if (arrived && !owned.entity.gameplay().locomotion().hasPath()) {
            apply(owned, entity -> ruleRunner.runArrivalRules(entity, nowMs), nowMs);
        }
        while (owned.isReady() && owned.entity.gameplay().timers().dueMs() <= nowMs) {
            apply(owned, entity -> ruleRunner.runDue(entity, nowMs), nowMs);
        }
    }

    /** Runs a rule, if the entity is ready for one. */
    void apply(OwnedEntity owned, UnaryOperator<RuleEntity> rule, long nowMs) {
        if (owned.isReady()) {
            commit(owned, rule.apply(updater.toRuleEntity(owned.entity, owned.track)), nowMs);
        }
    }

    private void commit(OwnedEntity owned, RuleEntity after, long nowMs) {
        if (after.gameplay().revision() != owned.entity.gameplay().revision()) {
            entities.change(owned, updater.apply(owned.entity, after, nowMs), nowMs, nowMs);
        }
    }

    /**
     * Periods are counted up to the tick's nominal time, so that a late tick does not make the next one skip a rule.
     * The count is stored first, since a rule may send the entity to another zone.
     */
    private void runPeriodicRules(OwnedEntity owned, long tickMs, long nowMs) {
        int kind = owned.kind;
        List<KindRules.Periodic> periodic = kindOf(owned).periodic();
        long sinceMs = owned.periodsMs;
        owned.periodsMs = Math.max(sinceMs, tickMs);
        for (int i = 0; i < periodic.size(); i++) {
            KindRules.Periodic rule = periodic.get(i);
            if (rule.nextAfter(sinceMs, owned.entity.id()) <= tickMs && owned.kind == kind && owned.isReady()) {
                commit(
                        owned,
                        ruleRunner.runPeriodic(updater.toRuleEntity(owned.entity, owned.track), rule, nowMs),
                        nowMs);
            }
        }
    }

    private void runTriggers(OwnedEntity owned, long nowMs) {
        KindRules kind = kindOf(owned);
        if (!owned.isReady() || (kind.touchRadiusM() == 0 && !kind.hasPlaceRules() && owned.sensedAt == null)) {
            return;
        }
        Vec3 from =
                owned.sensedAt != null ? owned.sensedAt : owned.track.motion().position();
        Vec3 to = owned.track.positionAt(nowMs);
        owned.sensedAt = to;
        if (owned.teleported) {
            owned.teleported = false;
            land(owned, kind, from);
        }
        if (kind.touchRadiusM() > 0) {
            touch(owned, kind.touchRadiusM(), from, to, nowMs);
        }
        if (kind.hasPlaceRules()) {
            crossPlaces(owned, kind, from, to, nowMs);
        }
    }

    /**
     * Arriving by teleport enters no place, or two portals that lead to each other would bounce the entity for ever.
     */
    private void land(OwnedEntity owned, KindRules kind, Vec3 position) {
        Stream<TriggerState.Inside> around = placesByKind.computeIfAbsent(kind, this::placesNear).stream()
                .filter(place -> placeOf(place).contains(position));
        owned.places = Stream.concat(owned.places.stream(), around).distinct().toList();
    }

    private void touch(OwnedEntity owned, double radiusM, Vec3 from, Vec3 to, long nowMs) {
        List<Long> before = owned.touching;
        List<Entity> met = ruleRunner.passedBy(owned.entity.id(), from, to, radiusM, nowMs);
        if (met.isEmpty() && before.isEmpty()) {
            return;
        }
        List<Long> touching = new ArrayList<>(met.size());
        met.forEach(other -> touching.add(other.id()));
        if (touching.equals(before)) {
            return;
        }
        owned.touching = List.copyOf(touching);
        LongSet known = new LongOpenHashSet(before);
        for (Entity other : met) {
            if (!known.contains(other.id())) {
                apply(owned, entity -> ruleRunner.runTouchRule(entity, other, nowMs), nowMs);
            }
        }
    }

    /** A place that lies across the path is entered and left, however thin it is. A teleport ends the path. */
    private void crossPlaces(OwnedEntity owned, KindRules kind, Vec3 from, Vec3 to, long nowMs) {
        List<TriggerState.Inside> before = owned.places;
        for (TriggerState.Inside inside : before) {
            leaveIfOutside(owned, inside, to, nowMs);
        }
        for (TriggerState.Inside place : placesByKind.computeIfAbsent(kind, this::placesNear)) {
            if (!before.contains(place) && placeOf(place).isCrossedBy(from, to)) {
                cross(owned, place, true, nowMs);
                leaveIfOutside(owned, place, to, nowMs);
            }
        }
    }

    private void leaveIfOutside(OwnedEntity owned, TriggerState.Inside inside, Vec3 position, long nowMs) {
        if (!inside.map().equals(key.world().map()) || !placeOf(inside).contains(position)) {
            cross(owned, inside, false, nowMs);
        }
    }

    private void cross(OwnedEntity owned, TriggerState.Inside place, boolean entering, long nowMs) {
        if (owned.isReady() && !owned.teleported) {
            Stream<TriggerState.Inside> others = owned.places.stream().filter(other -> !other.equals(place));
            owned.places = (entering ? Stream.concat(others, Stream.of(place)) : others).toList();
            apply(owned, entity -> ruleRunner.runPlaceRules(entity, placeOf(place), entering, nowMs), nowMs);
        }
    }

    private long nextEventMs(OwnedEntity owned, long nowMs) {
        KindRules kind = kindOf(owned);
        if (kind.touchRadiusM() > 0 || !owned.isReady()) {
            return nowMs + 1;
        }
        long dueMs = Math.min(
                locomotionDueMs(owned), owned.entity.gameplay().timers().dueMs());
        dueMs = Math.min(dueMs, LinkSilence.dueMs(owned.entity, owned.track, nowMs));

        return kind.hasPlaceRules() ? Math.min(dueMs, nextPlaceCheckMs(owned, kind, nowMs)) : dueMs;
    }

    /** A moving entity is not checked again until it could have reached the nearest place. A new motion is checked at once. */
    private long nextPlaceCheckMs(OwnedEntity owned, KindRules kind, long nowMs) {
        Vec3 position = owned.sensedAt;
        if (position == null || owned.teleported) {
            return nowMs + 1;
        }
        if (nowMs >= owned.track.stopMs()) {
            return StateMachine.NEVER;
        }
        double nearestM = Double.POSITIVE_INFINITY;
        for (TriggerState.Inside near : placesByKind.computeIfAbsent(kind, this::placesNear)) {
            Place place = placeOf(near);
            double gapX = Math.abs(position.x() - place.centre().x()) - place.widthM() / 2;
            double gapY = Math.abs(position.y() - place.centre().y()) - place.heightM() / 2;
            nearestM = Math.min(nearestM, Math.max(gapX, gapY));
        }
        double soonestMs = nearestM / owned.track.rules().maxSpeed() * 1000;
        return nowMs + (long) Math.max(1, Math.min(MAX_PLACE_CHECK_MS, soonestMs));
    }

    private static long locomotionDueMs(OwnedEntity owned) {
        return owned.entity.gameplay().locomotion().dueMs(owned.track.motion(), owned.track.rules());
    }

    /** Whether its tracker must be told of each change. */
    private boolean isSaved(OwnedEntity owned) {
        return !owned.entity.isNpc() || config.game().persistence().has(kindOf(owned));
    }

    private KindRules kindOf(OwnedEntity owned) {
        return config.game().kinds().get(owned.kind);
    }

    private Place placeOf(TriggerState.Inside place) {
        return config.maps().gameMap(place.map()).places().get(place.index());
    }

    private List<TriggerState.Inside> placesNear(KindRules kind) {
        String map = key.world().map();
        return IntStream.range(0, config.maps().gameMap(map).places().size())
                .mapToObj(index -> new TriggerState.Inside(map, index))
                .filter(inside -> kind.hasRuleFor(placeOf(inside)) && isNear(placeOf(inside)))
                .toList();
    }

    private boolean isNear(Place place) {
        return world().grid().roomIn(key, place.centre()) >= -STRIDE_M - Math.max(place.widthM(), place.heightM()) / 2;
    }
}
