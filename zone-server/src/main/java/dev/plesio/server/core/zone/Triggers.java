package dev.plesio.server.core.zone;

import dev.plesio.game.Entity;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.entity.TriggerState.Inside;
import dev.plesio.server.core.rules.definition.KindRules;
import dev.plesio.server.core.runtime.StateMachine;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs the rules for an entity that touches another, or enters or leaves a place. */
final class Triggers extends ZonePart {
    /** An entity is in its zone or just beyond, and has come from no further than this since the last tick. */
    private static final double STRIDE_M = 64;

    /** The path between two checks is taken to be straight, so they are never far apart. */
    private static final long MAX_PLACE_CHECK_MS = 250;

    private final OwnedEntities entities;

    /** A cache. */
    private final transient Map<KindRules, List<Inside>> placesByKind = new HashMap<>();

    Triggers(ZoneServices services, OwnedEntities entities) {
        super(services);
        this.entities = entities;
    }

    /** Checks the path that the entity has taken since the last call. */
    void run(OwnedEntity owned, long nowMs) {
        KindRules kind = owned.kind;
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
        Stream<Inside> around = placesByKind.computeIfAbsent(kind, this::placesNear).stream()
                .filter(place -> placeOf(place).contains(position));
        owned.places = Stream.concat(owned.places.stream(), around).distinct().toList();
    }

    private void touch(OwnedEntity owned, double radiusM, Vec3 from, Vec3 to, long nowMs) {
        List<Long> before = owned.touching;
        List<Entity> met = ruleRunner.passedBy(owned.entity.id(), from, to, radiusM, nowMs);
        if (hasIds(met, before)) {
            return;
        }
        owned.touching = met.stream().map(Entity::id).toList();
        LongSet known = new LongOpenHashSet(before);
        for (Entity other : met) {
            if (!known.contains(other.id())) {
                entities.apply(owned, entity -> ruleRunner.runTouchRule(entity, other, nowMs), nowMs);
            }
        }
    }

    /** Allocates nothing, since most ticks change no touch. */
    private static boolean hasIds(List<Entity> met, List<Long> ids) {
        boolean same = met.size() == ids.size();
        for (int i = 0; same && i < met.size(); i++) {
            same = met.get(i).id() == ids.get(i);
        }
        return same;
    }

    /** A place that lies across the path is entered and left, however thin it is. A teleport ends the path. */
    private void crossPlaces(OwnedEntity owned, KindRules kind, Vec3 from, Vec3 to, long nowMs) {
        List<Inside> before = owned.places;
        for (Inside inside : before) {
            leaveIfOutside(owned, inside, to, nowMs);
        }
        for (Inside place : placesByKind.computeIfAbsent(kind, this::placesNear)) {
            if (!before.contains(place) && placeOf(place).isCrossedBy(from, to)) {
                cross(owned, place, true, nowMs);
                leaveIfOutside(owned, place, to, nowMs);
            }
        }
    }

    private void leaveIfOutside(OwnedEntity owned, Inside inside, Vec3 position, long nowMs) {
        if (!inside.map().equals(key.world().map()) || !placeOf(inside).contains(position)) {
            cross(owned, inside, false, nowMs);
        }
    }

    private void cross(OwnedEntity owned, Inside place, boolean entering, long nowMs) {
        if (owned.isReady() && !owned.teleported) {
            Stream<Inside> others = owned.places.stream().filter(other -> !other.equals(place));
            owned.places = (entering ? Stream.concat(others, Stream.of(place)) : others).toList();
            entities.apply(owned, entity -> ruleRunner.runPlaceRules(entity, placeOf(place), entering, nowMs), nowMs);
        }
    }

    /**
     * When to {@link #run} next. Touches are checked at every tick, and places once the entity could have reached the
     * nearest. A new motion is checked at once.
     */
    long dueMs(OwnedEntity owned, long nowMs) {
        KindRules kind = owned.kind;
        if (kind.touchRadiusM() == 0 && !kind.hasPlaceRules()) {
            return StateMachine.NEVER;
        }
        Vec3 position = owned.sensedAt;
        if (kind.touchRadiusM() > 0 || position == null || owned.teleported) {
            return nowMs + 1;
        }
        if (nowMs >= owned.track.stopMs()) {
            return StateMachine.NEVER;
        }
        double nearestM = Double.POSITIVE_INFINITY;
        for (Inside near : placesByKind.computeIfAbsent(kind, this::placesNear)) {
            Place place = placeOf(near);
            double gapX = Math.abs(position.x() - place.centre().x()) - place.widthM() / 2;
            double gapY = Math.abs(position.y() - place.centre().y()) - place.heightM() / 2;
            nearestM = Math.min(nearestM, Math.max(gapX, gapY));
        }
        double soonestMs = nearestM / owned.track.rules().maxSpeed() * 1000;
        return nowMs + (long) Math.max(1, Math.min(MAX_PLACE_CHECK_MS, soonestMs));
    }

    private Place placeOf(Inside place) {
        return config.maps().gameMap(place.map()).places().get(place.index());
    }

    private List<Inside> placesNear(KindRules kind) {
        String map = key.world().map();
        return IntStream.range(0, config.maps().gameMap(map).places().size())
                .mapToObj(index -> new Inside(map, index))
                .filter(inside -> kind.hasRuleFor(placeOf(inside)) && isNear(placeOf(inside)))
                .toList();
    }

    private boolean isNear(Place place) {
        return world().grid().roomIn(key, place.centre()) >= -STRIDE_M - Math.max(place.widthM(), place.heightM()) / 2;
    }
}
