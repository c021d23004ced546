package dev.plesio.server.admin.routes;

import dev.plesio.game.World;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.cluster.actors.ActorInspector;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.rules.definition.MapRegistry;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.http.Reply;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the worlds and their awake zones, and serves each map's collision grid. */
public record WorldRoutes(WorldConfig config, ScatterGather scatterGather) {
    private static final int MAX_INSTANCES = 200;
    private static final int MAX_ZONES = 4_096;

    record WorldCount(String world, String map, String instance, int zones, int players, int npcs) {
        static final Comparator<WorldCount> ORDER = Comparator.<WorldCount, Boolean>comparing(
                        count -> !count.instance.isEmpty())
                .thenComparingInt(count -> count.instance.isEmpty() ? 0 : -count.players)
                .thenComparing(count -> !count.map.equals(World.MAIN))
                .thenComparing(WorldCount::world);

        static WorldCount of(WorldKey key, int zones, List<EntityState> entities) {
            int npcs = npcsAmong(entities);
            return new WorldCount(key.toString(), key.map(), key.instance(), zones, entities.size() - npcs, npcs);
        }

        /** Sums the counts of each world. It keeps one world more than is shown, to tell whether the list was cut. */
        static List<WorldCount> total(Stream<WorldCount> parts, WorldConfig config) {
            return parts
                    .collect(Collectors.toMap(WorldCount::world, Function.identity(), WorldCount::plus))
                    .values()
                    .stream()
                    .sorted(ORDER)
                    .limit(config.maps().gameMaps().size() + MAX_INSTANCES + 1L)
                    .toList();
        }

        private WorldCount plus(WorldCount other) {
            return new WorldCount(
                    world, map, instance, zones + other.zones, players + other.players, npcs + other.npcs);
        }
    }

    record CountWorlds() implements NodeQuery<List<WorldCount>> {
        @Override
        public List<WorldCount> answer(AdminContext node) {
            Stream<WorldCount> zones = node.actors().zones(zone -> true, false).stream()
                    .map(zone -> WorldCount.of(zone.key().world(), 1, zone.ownedEntities()));
            return WorldCount.total(zones, node.worldConfig());
        }
    }

    record ZoneCount(
            int column,
            int row,
            String node,
            int players,
            int npcs,
            @Nullable Double load,
            boolean stalled) {
        static final Comparator<ZoneCount> ORDER = Comparator.<ZoneCount, Boolean>comparing(zone -> !zone.stalled)
                .thenComparingInt(zone -> -zone.players - zone.npcs)
                .thenComparingInt(ZoneCount::row)
                .thenComparingInt(ZoneCount::column);

        static ZoneCount of(ActorInspector.Inspected zone, String node) {
            int npcs = npcsAmong(zone.ownedEntities());
            Double load = zone.load().isPresent() ? Math.round(zone.load().getAsDouble() * 1e4) / 1e4 : null;
            return new ZoneCount(
                    zone.key().column(),
                    zone.key().row(),
                    node,
                    zone.ownedEntities().size() - npcs,
                    npcs,
                    load,
                    zone.stalled());
        }
    }

    record ListZones(String world) implements NodeQuery<List<ZoneCount>> {
        @Override
        public List<ZoneCount> answer(AdminContext node) {
            WorldKey key = WorldKey.parse(world);

            return node.actors().zones(zone -> zone.world().equals(key), true).stream()
                    .map(zone -> ZoneCount.of(zone, node.address()))
                    .sorted(ZoneCount.ORDER)
                    .limit(MAX_ZONES + 1)
                    .toList();
        }
    }

    /** The world that a request names. Its map must exist, but an unknown instance is simply empty. */
    static String worldOf(ApiRequest request, WorldConfig config) {
        String world = request.parameter("world", World.MAIN);
        gameMap(WorldKey.parse(world).map(), config);
        return world;
    }

    public Reply list() {
        record Worlds(double zoneSize, double viewRadius, boolean more, List<String> silent, List<WorldCount> worlds) {}
        ScatterGather.Answers<List<WorldCount>> gathered = scatterGather.ask(new CountWorlds());
        List<MapRegistry.GameMap> maps = config.maps().gameMaps();
        Stream<WorldCount> shared = maps.stream().map(map -> WorldCount.of(new WorldKey(map.name(), ""), 0, List.of()));
        List<WorldCount> worlds =
                WorldCount.total(Stream.concat(shared, gathered.answers().flatMap(List::stream)), config);
        int shown = Math.min(worlds.size(), maps.size() + MAX_INSTANCES);
        return Json.ok(new Worlds(
                config.info().grid().zoneSizeM(),
                config.info().viewRadiusM(),
                shown < worlds.size(),
                gathered.silent(),
                worlds.subList(0, shown)));
    }

    public Reply map(ApiRequest request) {
        record Box(String name, String type, double x, double y, double width, double height) {}
        record MapJson(
                double tileSize, int minX, int minY, int width, int height, List<Integer> runs, List<Box> places) {}
        MapRegistry.GameMap gameMap = gameMap(request.subject(), config);
        Terrain terrain = gameMap.terrain();
        return Json.ok(new MapJson(
                terrain.tileSizeM(),
                terrain.minX(),
                terrain.minY(),
                terrain.width(),
                terrain.height(),
                WelcomeCodec.write(terrain).getRunsList(),
                gameMap.places().stream()
                        .map(place -> new Box(
                                place.name(),
                                place.type(),
                                place.centre().x(),
                                place.centre().y(),
                                place.widthM(),
                                place.heightM()))
                        .toList()));
    }

    public Reply zones(ApiRequest request) {
        record Zones(boolean more, List<String> silent, List<ZoneCount> zones) {}
        ScatterGather.Answers<List<ZoneCount>> gathered = scatterGather.ask(new ListZones(worldOf(request, config)));
        List<ZoneCount> zones =
                gathered.answers().flatMap(List::stream).sorted(ZoneCount.ORDER).toList();
        return Json.ok(new Zones(
                zones.size() > MAX_ZONES,
                gathered.silent(),
                zones.stream().limit(MAX_ZONES).toList()));
    }

    private static MapRegistry.GameMap gameMap(String name, WorldConfig config) {
        try {
            return config.maps().gameMap(name);
        } catch (IllegalArgumentException e) {
            throw new ApiException(HttpResponseStatus.NOT_FOUND, String.valueOf(e.getMessage()));
        }
    }

    private static int npcsAmong(List<EntityState> entities) {
        return (int) entities.stream().filter(EntityState::isNpc).count();
    }
}
