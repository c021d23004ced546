package dev.plesio.server.core.rules.runtime;

import dev.plesio.game.Place;
import dev.plesio.game.World;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.rules.definition.MapRegistry;
import dev.plesio.server.core.runtime.WorldConfig;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The game API's view of a world: a map, or an instance of one. */
record RuleWorld(WorldKey key, MapRegistry.GameMap gameMap, WorldConfig config) implements World {
    private static final int MAX_NAME_CHARACTERS = 64;

    /** Limited because all zones of an instance start and stop together. */
    private static final int MAX_INSTANCE_ZONES = 64;

    RuleWorld(WorldKey key, WorldConfig config) {
        this(key, config.maps().gameMap(key.map()), config);
    }

    @Override
    public String map() {
        return key.map();
    }

    @Override
    public String instanceName() {
        return key.instance();
    }

    @Override
    public World instance(String name) {
        if (name.isEmpty() || name.length() > MAX_NAME_CHARACTERS) {
            throw new IllegalArgumentException("an instance's name has 1 to " + MAX_NAME_CHARACTERS + " characters");
        }
        WorldInfo info = config.info(key);
        long zones = (info.lastZone().column() - info.firstZone().column() + 1L)
                * (info.lastZone().row() - info.firstZone().row() + 1L);
        if (zones > MAX_INSTANCE_ZONES) {
            throw new IllegalArgumentException(
                    "the map " + map() + " covers " + zones + " zones, and an instance at most " + MAX_INSTANCE_ZONES);
        }
        return new RuleWorld(new WorldKey(map(), name), config);
    }

    @Override
    public boolean isOpen(Vec3 position) {
        return gameMap.terrain().geometry().isOpen(position);
    }

    @Override
    public List<Place> places(String nameOrClass) {
        return gameMap.places().stream().filter(place -> place.is(nameOrClass)).toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RuleWorld ruleWorld && key.equals(ruleWorld.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    @Override
    public String toString() {
        return key.toString();
    }
}
