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
import org.jspecify.annotations.Nullable;

/** Makes the avatar with which a character comes into the world. */
record PlayerSpawner(WorldConfig config) {
    /** The place at which an instance is entered if the save does not say. */
    private static final String ENTRANCE = "entrance";

    /** As the time at which a place was saved, this is valid for every run of an instance. */
    private static final long ANY_TIME = Long.MAX_VALUE;

    /**
     * The verifier's state carries over from the last avatar, so that a cheater cannot reset it by logging in again.
     */
    EntityState spawn(
            ToPlayer.Attach login,
            Saves.Character saved,
            GameplayState loaded,
            @Nullable EntityState last,
            long nowMs) {
        EncodedMessage loginMessage = login.grant().loginMessage();
        GameplayState gameplay = (loginMessage == null ? loaded : loaded.withLoginMessage(loginMessage))
                .connected(login.connectionInfo(), last == null ? null : last.gameplay());
        Motion pose = SaveCodec.standing(saved.getPose(), nowMs);
        EntityState avatar = last != null
                ? last.with(gameplay)
                : new EntityState(
                        login.grant().character(),
                        0,
                        config.info().firstZone(),
                        VerifierState.fresh(pose, config.info().rules()),
                        MovementConstraintHistory.USUAL,
                        0,
                        null,
                        gameplay);
        Vec3 asked = login.grant().isResume() && saved.hasPose() ? null : login.spawn();
        if (asked == null && saved.hasPose() && isOnMap(saved.getMap(), pose)) {
            WorldKey world = new WorldKey(saved.getMap(), saved.getInstance());
            return place(avatar, world, pose, Math.max(1, saved.getPlacedMs()), nowMs);
        }
        return placeInMainWorld(avatar, asked, nowMs);
    }

    /**
     * The next place to try for an avatar that cannot join where it is: the entrance of its instance, and then a spawn
     * point.
     */
    EntityState elsewhere(EntityState misplaced, Saves.Character saved, long nowMs) {
        WorldKey world = misplaced.zone().world();
        EntityState avatar = misplaced.with(misplaced.gameplay().in(GameplayState.Phase.JOINING));
        if (world.isInstance() && avatar.gameplay().refs().placedMs() != ANY_TIME) {
            Motion entrance = saved.hasEntrance()
                    ? SaveCodec.standing(saved.getEntrance(), nowMs)
                    : entranceOf(world.map(), nowMs);
            if (entrance != null && isOnMap(world.map(), entrance)) {
                return place(avatar, world, entrance, ANY_TIME, nowMs);
            }
        }
        return placeInMainWorld(avatar, null, nowMs);
    }

    private @Nullable Motion entranceOf(String map, long nowMs) {
        return config.maps().gameMap(map).places().stream()
                .filter(place -> place.is(ENTRANCE))
                .findFirst()
                .map(place -> Motion.standing(nowMs, place.centre()).rounded())
                .orElse(null);
    }

    private EntityState placeInMainWorld(EntityState avatar, @Nullable Vec3 asked, long nowMs) {
        Vec3 position = asked != null ? asked : config.spawnPoints().placeFor(avatar.id());
        return place(avatar, WorldKey.MAIN, Motion.standing(nowMs, position).rounded(), 0, nowMs);
    }

    private EntityState place(EntityState avatar, WorldKey world, Motion standing, long placedMs, long nowMs) {
        ZoneKey zone = config.info().grid().zoneAt(standing.position()).in(world);
        return avatar.with(avatar.gameplay().with(avatar.gameplay().refs().placedAt(placedMs)))
                .moved(zone, avatar.verifierState().with(standing), avatar.constraintHistory(), null)
                .handedTo(zone, nowMs);
    }

    /**
     * The map may have been changed or removed since the save. Only the zone can tell whether the ground is open, since
     * it has the doors.
     */
    private boolean isOnMap(String map, Motion standing) {
        return config.maps().gameMaps().stream()
                .anyMatch(gameMap -> gameMap.name().equals(map)
                        && gameMap.terrain().contains(standing.position())
                        && gameMap.terrain()
                                .spans(
                                        standing.position().z(),
                                        config.info().rules().maxHeightM()));
    }
}
