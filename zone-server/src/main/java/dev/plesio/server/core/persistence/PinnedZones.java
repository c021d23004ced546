package dev.plesio.server.core.persistence;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Area;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.Store;
import dev.plesio.server.core.runtime.ActorBus;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.runtime.ZoneRange;

/**
 * Starts the zones that the store has as pinned, since no player need ever come near one. Each node does so when it has
 * joined, when another is lost, and now and then in case a message or an actor was. A zone that runs ignores it.
 */
public record PinnedZones(WorldConfig config, Store store, ActorBus bus) {
    public static final long EVERY_MS = 30_000;

    /** Any thread may call it. */
    public void start() {
        if (config.game().hasRules()) {
            store.submit(new Request.ReadPins(), result -> {
                if (result instanceof Result.Pins pins) {
                    pins.pins().stream().filter(this::isOnKnownMap).forEach(this::start);
                }
            });
        }
    }

    private boolean isOnKnownMap(Result.Pin pin) {
        return config.maps().gameMaps().stream()
                .anyMatch(map -> map.name().equals(pin.world().map()));
    }

    private void start(Result.Pin pin) {
        WorldInfo world = config.info(pin.world());
        new ZoneRange(
                        world.grid()
                                .zoneAt(Vec3.of(pin.area().minX(), pin.area().minY()))
                                .in(pin.world()),
                        world.grid()
                                .zoneAt(Vec3.of(pin.area().maxX(), pin.area().maxY()))
                                .in(pin.world()))
                .forEach(zone -> {
                    if (isOnMap(zone, world)
                            && Area.of(zone, world.grid().zoneSizeM()).overlaps(pin.area())) {
                        bus.toZone(zone, new ToZone.LoadPin());
                    }
                });
    }

    private static boolean isOnMap(ZoneKey zone, WorldInfo world) {
        return zone.column() >= world.firstZone().column()
                && zone.column() <= world.lastZone().column()
                && zone.row() >= world.firstZone().row()
                && zone.row() <= world.lastZone().row();
    }
}
