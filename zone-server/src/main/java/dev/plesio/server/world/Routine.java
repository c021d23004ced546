package dev.plesio.server.world;

import dev.plesio.game.Entity;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.game.Body;
import dev.plesio.server.game.KindRules;
import dev.plesio.server.game.Referee;
import dev.plesio.server.game.Senses;
import dev.plesio.server.game.Stage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What happens to a resident without any message: it walks on, meets others, enters places, and its timers fire. */
final class Routine {
    /** An entity is in its zone or just beyond, and has come from no further than this since the last tick. */
    private static final double STRIDE_M = 64;

    private final WorldRules rules;
    private final Stage stage;
    private final Judge judge;
    private final Referee referee;
    private final Residents residents;
    private final Map<KindRules, List<Senses.Inside>> placesByKind = new HashMap<>();

    Routine(WorldRules rules, Stage stage, Judge judge, Residents residents) {
        this.rules = rules;
        this.stage = stage;
        this.judge = judge;
        this.referee = judge.referee;
        this.residents = residents;
    }

    void run(Resident resident, long nowMs) {
        long revision = resident.avatar.persona().revision();
        boolean arrived = false;
        if (!resident.gone && LinkSilence.dueMs(resident.avatar, resident.track, nowMs) <= nowMs) {
            residents.change(
                    resident, LinkSilence.advance(resident.avatar, resident.track, stage.world(), nowMs), nowMs, nowMs);
        }
        if (gaitDueMs(resident) <= nowMs) {
            apply(resident, body -> referee.carryOn(body, nowMs), nowMs);
            arrived = resident.avatar.persona().gait().waypoints().isEmpty();
        }
        sense(resident, nowMs);
        if (arrived && resident.avatar.persona().gait().waypoints().isEmpty()) {
            apply(resident, body -> referee.arrive(body, nowMs), nowMs);
        }
        while (resident.isReady() && resident.avatar.persona().agenda().dueMs() <= nowMs) {
            apply(resident, body -> referee.takeDue(body, nowMs), nowMs);
        }
        recur(resident, nowMs);
        if (!resident.gone) {
            resident.routineMs = nextMs(resident, nowMs);
            if (resident.avatar.persona().revision() != revision && isSaved(resident)) {
                residents.report(resident, nowMs);
            }
        }
    }

    /** Runs a rule, if the entity is ready for one. */
    void apply(Resident resident, UnaryOperator<Body> rule, long nowMs) {
        if (resident.isReady()) {
            Body before = judge.bodyOf(resident.avatar, resident.track);
            Body after = rule.apply(before);
            if (after.persona().revision() != before.persona().revision()) {
                residents.change(resident, judge.adopt(resident.avatar, after, nowMs), nowMs, nowMs);
            }
        }
    }

    /**
     * Periods are counted up to the tick's own time, or one that came a little late would cost the next its turn. What was
     * done is noted first, since the rule may send the entity to another zone.
     */
    private void recur(Resident resident, long nowMs) {
        List<KindRules.Periodic> periodic = kindOf(resident).periodic();
        long sinceMs = resident.periodsMs;
        long tickMs = nowMs - Math.floorMod(nowMs, rules.tickMs());
        resident.periodsMs = Math.max(sinceMs, tickMs);
        for (int i = 0; i < periodic.size(); i++) {
            KindRules.Periodic rule = periodic.get(i);
            if (rule.nextAfter(sinceMs, resident.avatar.id()) <= tickMs
                    && kindOf(resident).periodic().contains(rule)) {
                apply(resident, body -> referee.recur(body, rule, nowMs), nowMs);
            }
        }
    }

    private void sense(Resident resident, long nowMs) {
        KindRules kind = kindOf(resident);
        if (!resident.isReady() || (kind.touchRadiusM() == 0 && !kind.heedsPlaces() && resident.sensedAt == null)) {
            return;
        }
        Vec3 from = resident.sensedAt != null
                ? resident.sensedAt
                : resident.track.motion().position();
        Vec3 to = resident.track.positionAt(nowMs);
        resident.sensedAt = to;
        if (resident.teleported) {
            resident.teleported = false;
            land(resident, kind, from);
        }
        if (kind.touchRadiusM() > 0) {
            touch(resident, kind.touchRadiusM(), from, to, nowMs);
        }
        if (kind.heedsPlaces()) {
            crossPlaces(resident, kind, from, to, nowMs);
        }
    }

    /** Arriving by teleport enters no place, or two portals that lead to each other would never let go. */
    private void land(Resident resident, KindRules kind, Vec3 position) {
        Stream<Senses.Inside> around = placesByKind.computeIfAbsent(kind, this::placesNear).stream()
                .filter(place -> placeOf(place).contains(position));
        resident.places =
                Stream.concat(resident.places.stream(), around).distinct().toList();
    }

    private void touch(Resident resident, double radiusM, Vec3 from, Vec3 to, long nowMs) {
        List<Long> before = resident.touching;
        List<Entity> met = referee.passedBy(resident.avatar.id(), from, to, radiusM, nowMs);
        resident.touching = met.stream().map(Entity::id).toList();
        for (Entity other : met) {
            if (!before.contains(other.id())) {
                apply(resident, body -> referee.touch(body, other, nowMs), nowMs);
            }
        }
    }

    /** A place that lies across the way is entered and left, however thin it is. A teleport ends the way. */
    private void crossPlaces(Resident resident, KindRules kind, Vec3 from, Vec3 to, long nowMs) {
        List<Senses.Inside> before = resident.places;
        for (Senses.Inside inside : before) {
            leaveIfOutside(resident, inside, to, nowMs);
        }
        for (Senses.Inside place : placesByKind.computeIfAbsent(kind, this::placesNear)) {
            if (!before.contains(place) && placeOf(place).isCrossedBy(from, to)) {
                cross(resident, place, true, nowMs);
                leaveIfOutside(resident, place, to, nowMs);
            }
        }
    }

    private void leaveIfOutside(Resident resident, Senses.Inside inside, Vec3 position, long nowMs) {
        if (!inside.map().equals(stage.key().world().map()) || !placeOf(inside).contains(position)) {
            cross(resident, inside, false, nowMs);
        }
    }

    private void cross(Resident resident, Senses.Inside place, boolean entering, long nowMs) {
        if (resident.isReady() && !resident.teleported) {
            Stream<Senses.Inside> others = resident.places.stream().filter(other -> !other.equals(place));
            resident.places = (entering ? Stream.concat(others, Stream.of(place)) : others).toList();
            apply(resident, body -> referee.cross(body, placeOf(place), entering, nowMs), nowMs);
        }
    }

    private long nextMs(Resident resident, long nowMs) {
        KindRules kind = kindOf(resident);
        boolean moving = resident.sensedAt == null || resident.teleported || nowMs < resident.track.stopMs();
        if (kind.touchRadiusM() > 0 || (kind.heedsPlaces() && moving) || !resident.isReady()) {
            return nowMs + 1;
        }
        long dueMs =
                Math.min(gaitDueMs(resident), resident.avatar.persona().agenda().dueMs());
        dueMs = Math.min(dueMs, LinkSilence.dueMs(resident.avatar, resident.track, nowMs));
        for (int i = 0; i < kind.periodic().size(); i++) {
            dueMs = Math.min(dueMs, kind.periodic().get(i).nextAfter(resident.periodsMs, resident.avatar.id()));
        }
        return dueMs;
    }

    private static long gaitDueMs(Resident resident) {
        return resident.avatar.persona().gait().dueMs(resident.track.motion(), resident.track.rules());
    }

    /** Whether its keeper must hear of each change. */
    private boolean isSaved(Resident resident) {
        return !resident.avatar.isNpc() || rules.game().lasting().has(kindOf(resident));
    }

    private KindRules kindOf(Resident resident) {
        return rules.game().kind(resident.avatar.persona().sheet().kind());
    }

    private Place placeOf(Senses.Inside place) {
        return rules.atlas().chart(place.map()).places().get(place.index());
    }

    private List<Senses.Inside> placesNear(KindRules kind) {
        String map = stage.key().world().map();
        return IntStream.range(0, rules.atlas().chart(map).places().size())
                .mapToObj(index -> new Senses.Inside(map, index))
                .filter(inside -> kind.heeds(placeOf(inside)) && isNear(placeOf(inside)))
                .toList();
    }

    private boolean isNear(Place place) {
        return stage.world().grid().roomIn(stage.key(), place.centre())
                >= -STRIDE_M - Math.max(place.widthM(), place.heightM()) / 2;
    }
}
