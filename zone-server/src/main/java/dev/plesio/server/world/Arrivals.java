package dev.plesio.server.world;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Verified;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.game.Effigies;
import dev.plesio.server.game.Persona;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.saves.v1.Saves;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the avatar with which a character comes into the world. */
final class Arrivals {
    /** The place at which an instance is entered if the save does not say. */
    private static final String ENTRANCE = "entrance";

    /** As the time of a place, this fits any life of an instance. */
    private static final long ANY_TIME = Long.MAX_VALUE;

    private Arrivals() {}

    /** What is remembered of its last avatar carries over, so that logging in again resets nothing of the verifier's. */
    static Avatar of(
            ToPlayer.Attach login,
            Saves.Character saved,
            Persona loaded,
            @Nullable Avatar last,
            WorldRules rules,
            long nowMs) {
        long id = login.pass().character();
        Vec3 asked = login.pass().isResume() && saved.hasPose() ? null : login.spawn();
        boolean returns = asked == null
                && saved.hasPose()
                && isOnMap(saved.getMap(), Effigies.standing(saved.getPose(), nowMs), rules);
        Motion standing = returns
                ? Effigies.standing(saved.getPose(), nowMs)
                : Motion.standing(nowMs, asked != null ? asked : rules.spawns().placeFor(id))
                        .rounded();
        ZoneKey zone = rules.info()
                .grid()
                .zoneAt(standing.position())
                .in(returns ? new WorldKey(saved.getMap(), saved.getInstance()) : WorldKey.MAIN);
        Packed greeting = login.pass().greeting();
        Persona persona = placedAt(
                        greeting == null ? loaded : loaded.greeted(greeting),
                        returns ? Math.max(1, saved.getPlacedMs()) : 0)
                .connected(login.line(), last == null ? null : last.persona());
        if (last == null) {
            return new Avatar(
                    id, nowMs, zone, Verified.fresh(standing, rules.info().rules()), Footholds.USUAL, 0, null, persona);
        }
        Verified before = last.verified();
        Verified carried = new Verified(standing, before.distanceLeftM(), before.climbLeftM(), before.correction());
        return new Avatar(id, last.epoch(), zone, carried, last.footholds(), last.lastCommand(), null, persona)
                .handedTo(zone, nowMs);
    }

    /** The next place to try for one that cannot join where it is: the entrance of its instance, and then a spawn point. */
    static Avatar elsewhere(Avatar misplaced, Saves.Character saved, WorldRules rules, long nowMs) {
        WorldKey world = misplaced.zone().world();
        Optional<Motion> entrance =
                world.isInstance() && misplaced.persona().belongings().placedMs() != ANY_TIME
                        ? entranceOf(world.map(), saved, rules, nowMs)
                        : Optional.empty();
        Motion standing = entrance.orElseGet(() ->
                Motion.standing(nowMs, rules.spawns().placeFor(misplaced.id())).rounded());
        ZoneKey zone = rules.info().grid().zoneAt(standing.position()).in(entrance.isPresent() ? world : WorldKey.MAIN);
        return misplaced
                .with(placedAt(misplaced.persona().in(Persona.Phase.JOINING), entrance.isPresent() ? ANY_TIME : 0))
                .moved(zone, misplaced.verified().with(standing), misplaced.footholds(), null)
                .handedTo(zone, nowMs);
    }

    private static Optional<Motion> entranceOf(String map, Saves.Character saved, WorldRules rules, long nowMs) {
        Optional<Motion> entrance = saved.hasEntrance()
                ? Optional.of(Effigies.standing(saved.getEntrance(), nowMs))
                : rules.atlas().chart(map).places().stream()
                        .filter(place -> place.is(ENTRANCE))
                        .findFirst()
                        .map(place -> Motion.standing(nowMs, place.centre()).rounded());
        return entrance.filter(standing -> isOnMap(map, standing, rules));
    }

    private static Persona placedAt(Persona persona, long timeMs) {
        return persona.with(persona.belongings().placedAt(timeMs));
    }

    /** Its map may have been changed, or taken away. Whether the ground is open, only the zone knows, which has the doors. */
    private static boolean isOnMap(String map, Motion standing, WorldRules rules) {
        return standing.position().z() <= rules.info().rules().maxHeightM()
                && rules.atlas().charts().stream()
                        .anyMatch(chart ->
                                chart.name().equals(map) && chart.terrain().contains(standing.position()));
    }
}
