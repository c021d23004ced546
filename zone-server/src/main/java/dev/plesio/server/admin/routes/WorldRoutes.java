package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.game.World;
import dev.plesio.protocol.level.Bounds3;
import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.admin.routes.ScatterGather.Answers;
import dev.plesio.server.cluster.actors.ActorInspector;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.rules.definition.MapRegistry;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.http.Reply;
import dev.plesio.server.maps.level.LevelPicture;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the worlds and their awake zones, and serves each map's collision grid, or a level's picture, which is drawn once. */
public record WorldRoutes(AdminContext node, Map<String, String> pictures) {
    private static final int PICTURE_PX = 2_048;
    private static final int MAX_INSTANCES = 200;
    private static final int MAX_ZONES = 4_096;

    public WorldRoutes(AdminContext node) {
        this(node, new ConcurrentHashMap<>());
    }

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
            Map<String, WorldCount> sums = new HashMap<>();
            parts.forEach(part -> sums.merge(part.world, part, WorldCount::plus));
            return sums.values().stream()
                    .sorted(ORDER)
                    .limit(config.maps().gameMaps().size() + MAX_INSTANCES + 1L)
                    .toList();
        }

        private WorldCount plus(WorldCount other) {
            return new WorldCount(
                    world, map, instance, zones + other.zones, players + other.players, npcs + other.npcs);
        }
    }

    record CountWorlds() implements NodeQuery<WorldCount> {
        @Override
        public List<WorldCount> answer(AdminContext node) {
            Stream<WorldCount> zones = node.actors().zones(zone -> true).stream()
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
            int players = zone.ownedEntities().size() - npcs;
            Double load = zone.load().isPresent() ? Json.cores(zone.load().getAsDouble()) : null;
            return new ZoneCount(zone.key().column(), zone.key().row(), node, players, npcs, load, zone.stalled());
        }
    }

    record ListZones(String world) implements NodeQuery<ZoneCount> {
        @Override
        public List<ZoneCount> answer(AdminContext node) {
            WorldKey key = WorldKey.parse(world);

            return node.actors().zones(zone -> zone.world().equals(key)).stream()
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

        WorldConfig config = node.worldConfig();
        Answers<WorldCount> counts = ScatterGather.ask(node, new CountWorlds());
        List<MapRegistry.GameMap> maps = config.maps().gameMaps();
        Stream<WorldCount> shared = maps.stream().map(map -> WorldCount.of(new WorldKey(map.name(), ""), 0, List.of()));
        List<WorldCount> worlds = WorldCount.total(Stream.concat(shared, counts.rows().stream()), config);
        return Json.ok(Json.page("worlds", worlds, maps.size() + MAX_INSTANCES)
                .put("zone_size", config.info().grid().zoneSizeM())
                .put("view_radius", config.info().viewRadiusM())
                .putPOJO("silent", counts.silent()));
    }

    public Reply map(ApiRequest request) {
        MapRegistry.GameMap gameMap = gameMap(request.subject(), node.worldConfig());
        Terrain terrain = gameMap.terrain();
        ObjectNode json = Json.object()
                .put("tile_size", terrain.tileSizeM())
                .put("min_x", terrain.minX())
                .put("min_y", terrain.minY())
                .put("width", terrain.width())
                .put("height", terrain.height())
                .putPOJO("runs", WelcomeCodec.write(terrain).getRunsList());
        if (terrain.isLevel()) {
            json.put("picture", pictures.computeIfAbsent(gameMap.name(), name -> pictureOf(terrain)));
        }
        ArrayNode places = json.putArray("places");
        gameMap.places()
                .forEach(place -> places.addObject()
                        .put("name", place.name())
                        .put("type", place.type())
                        .put("x", place.centre().x())
                        .put("y", place.centre().y())
                        .put("width", place.widthM())
                        .put("height", place.heightM()));
        return Json.ok(json);
    }

    /** A level from above, as a data URL. */
    private static String pictureOf(Terrain terrain) {
        Vec3 up = new Vec3(0, 0, Terrain.MAX_REACH_M);
        Bounds3 all = Bounds3.around(terrain.low().minus(up), terrain.high().plus(up), 0);
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        try {
            new LevelPicture(LevelGeometry.of(terrain), all, PICTURE_PX).writePng(png);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return "data:image/png;base64," + Base64.getEncoder().encodeToString(png.toByteArray());
    }

    public Reply zones(ApiRequest request) {
        Answers<ZoneCount> zones = ScatterGather.ask(node, new ListZones(worldOf(request, node.worldConfig())));
        zones.rows().sort(ZoneCount.ORDER);
        return Json.ok(Json.page("zones", zones.rows(), MAX_ZONES).putPOJO("silent", zones.silent()));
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
