package dev.plesio.server.core.player;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.runtime.ActorBus;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.runtime.ZoneRange;
import dev.plesio.server.saves.v1.Saves;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds out whether an avatar has outlived its Player actor and its connection, before a resume falls back on the save.
 * It asks every zone that the avatar can have reached since that save. One that has it reports it, and one that has
 * handed it off passes the question on.
 */
record AvatarSearch(AvatarSearch.State state, long id, WorldConfig config, ActorBus bus) {
    static final int MAX_HOPS = 16;

    /** The wait if a question or its answer is lost, or the save names no place. */
    private static final long MAX_WAIT_MS = 500;

    /** The wait if no zone has it. After a failover every zone reports its avatars unasked, and those need a moment. */
    private static final long MIN_WAIT_MS = 100;

    static final class State {
        private final List<ZoneKey> unanswered = new ArrayList<>(0);
        private long startMs;
        private long endMs = StateMachine.NEVER;
    }

    /** The zones that a search asks. {@link CharacterPersistence} saves at once when the avatar leaves them. */
    static List<ZoneKey> zonesAround(Saves.Character saved, WorldConfig config) {
        List<ZoneKey> zones = new ArrayList<>();
        if (saved.hasPose()
                && config.maps().gameMaps().stream().anyMatch(map -> map.name().equals(saved.getMap()))) {
            WorldKey key = new WorldKey(saved.getMap(), saved.getInstance());
            WorldInfo world = config.info(key);
            ZoneGrid grid = world.grid();
            double walkM = world.rules().maxSpeed() * config.saveIntervalMs() / 1000;
            double reachM = ZoneGrid.HANDOFF_MARGIN_M + Math.min(walkM, grid.zoneSizeM());
            Vec3 place = Vec3.of(saved.getPose().getX(), saved.getPose().getY());
            Vec3 reach = Vec3.of(reachM, reachM);
            new ZoneRange(
                            grid.zoneAt(place.minus(reach)).in(key),
                            grid.zoneAt(place.plus(reach)).in(key))
                    .grownBy(0, world)
                    .forEach(zones::add);
        }
        return zones;
    }

    void start(Saves.Character saved, long nowMs) {
        state.startMs = nowMs;
        state.endMs = nowMs + MAX_WAIT_MS;
        state.unanswered.clear();
        state.unanswered.addAll(zonesAround(saved, config));
        state.unanswered.forEach(zone -> bus.toZone(zone, new ToZone.Locate(id, MAX_HOPS, zone)));
    }

    void onNotLocated(ZoneKey asked) {
        if (state.unanswered.remove(asked) && state.unanswered.isEmpty()) {
            state.endMs = state.startMs + MIN_WAIT_MS;
        }
    }

    /** Ends the search if it is due, and returns whether it goes on. */
    boolean advance(long nowMs) {
        if (state.endMs <= nowMs) {
            state.endMs = StateMachine.NEVER;
            state.unanswered.clear();
        }
        return state.endMs != StateMachine.NEVER;
    }

    long dueMs() {
        return state.endMs;
    }
}
