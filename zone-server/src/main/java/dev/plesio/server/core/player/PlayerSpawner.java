package dev.plesio.server.core.player;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.persistence.SaveCodec;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.saves.v1.Saves;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the avatar with which a character comes into the world. */
final class PlayerSpawner {
    /** The place at which an instance is entered if the save does not say. */
    private static final String ENTRANCE = "entrance";

    /** As the time at which a place was saved, this is valid for every run of an instance. */
    private static final long ANY_TIME = Long.MAX_VALUE;

    private PlayerSpawner() {}

    /**
     * The verifier's state carries over from the last avatar, so that a cheater cannot reset it by logging in again.
     */
    static EntityState of(
            ToPlayer.Attach login,
            Saves.Character saved,
            GameplayState loaded,
            @Nullable EntityState last,
            WorldConfig config,
            long nowMs) {
        long id = login.grant().character();
        Vec3 asked = login.grant().isResume() && saved.hasPose() ? null : login.spawn();
        boolean returns = asked == null
                && saved.hasPose()
                && isOnMap(saved.getMap(), SaveCodec.standing(saved.getPose(), nowMs), config);
        Motion standing = returns
                ? SaveCodec.standing(saved.getPose(), nowMs)
                : Motion.standing(
                                nowMs,
                                asked != null ? asked : config.spawnPoints().placeFor(id))
                        .rounded();
        ZoneKey zone = config.info()
                .grid()
                .zoneAt(standing.position())
                .in(returns ? new WorldKey(saved.getMap(), saved.getInstance()) : WorldKey.MAIN);
        EncodedMessage loginMessage = login.grant().loginMessage();
        GameplayState gameplay = placedAt(
                        loginMessage == null ? loaded : loaded.withLoginMessage(loginMessage),
                        returns ? Math.max(1, saved.getPlacedMs()) : 0)
                .connected(login.connectionInfo(), last == null ? null : last.gameplay());
        if (last == null) {
            return new EntityState(
                    id,
                    nowMs,
                    zone,
                    VerifierState.fresh(standing, config.info().rules()),
                    MovementConstraintHistory.USUAL,
                    0,
                    null,
                    gameplay);
        }
        VerifierState before = last.verifierState();
        VerifierState carried =
                new VerifierState(standing, before.distanceLeftM(), before.climbLeftM(), before.correction());
        return new EntityState(
                        id, last.epoch(), zone, carried, last.constraintHistory(), last.lastCommand(), null, gameplay)
                .handedTo(zone, nowMs);
    }

    /**
     * The next place to try for an avatar that cannot join where it is: the entrance of its instance, and then a spawn
     * point.
     */
    static EntityState elsewhere(EntityState misplaced, Saves.Character saved, WorldConfig config, long nowMs) {
        WorldKey world = misplaced.zone().world();
        Optional<Motion> entrance =
                world.isInstance() && misplaced.gameplay().refs().placedMs() != ANY_TIME
                        ? entranceOf(world.map(), saved, config, nowMs)
                        : Optional.empty();
        Motion standing = entrance.orElseGet(
                () -> Motion.standing(nowMs, config.spawnPoints().placeFor(misplaced.id()))
                        .rounded());
        ZoneKey zone =
                config.info().grid().zoneAt(standing.position()).in(entrance.isPresent() ? world : WorldKey.MAIN);
        return misplaced
                .with(placedAt(
                        misplaced.gameplay().in(GameplayState.Phase.JOINING), entrance.isPresent() ? ANY_TIME : 0))
                .moved(zone, misplaced.verifierState().with(standing), misplaced.constraintHistory(), null)
                .handedTo(zone, nowMs);
    }

    private static Optional<Motion> entranceOf(String map, Saves.Character saved, WorldConfig config, long nowMs) {
        Optional<Motion> entrance = saved.hasEntrance()
                ? Optional.of(SaveCodec.standing(saved.getEntrance(), nowMs))
                : config.maps().gameMap(map).places().stream()
                        .filter(place -> place.is(ENTRANCE))
                        .findFirst()
                        .map(place -> Motion.standing(nowMs, place.centre()).rounded());
        return entrance.filter(standing -> isOnMap(map, standing, config));
    }

    private static GameplayState placedAt(GameplayState gameplay, long timeMs) {
        return gameplay.with(gameplay.refs().placedAt(timeMs));
    }

    /**
     * The map may have been changed or removed since the save. Only the zone can tell whether the ground is open, since
     * it has the doors.
     */
    private static boolean isOnMap(String map, Motion standing, WorldConfig config) {
        return standing.position().z() <= config.info().rules().maxHeightM()
                && config.maps().gameMaps().stream()
                        .anyMatch(gameMap ->
                                gameMap.name().equals(map) && gameMap.terrain().contains(standing.position()));
    }
}
