package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.admin.routes.ScatterGather.Answers;
import dev.plesio.server.cluster.actors.ActorInspector;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.http.Reply;
import dev.plesio.server.sql.StoreException;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Lists the entities in an area, and shows any one entity with its state. */
public record EntityRoutes(AdminContext node) {
    private static final int MAX_ENTITIES = 2_000;

    /** Players first and solids last, and then by hash, so that a truncated answer is stable and spread over its area. */
    private static <T> Comparator<T> order(ToLongFunction<T> id, Predicate<T> isSolid) {
        return Comparator.<T>comparingInt(each -> isSolid.test(each) ? 2 : NpcIds.isNpc(id.applyAsLong(each)) ? 1 : 0)
                .thenComparingLong(each -> HashCommon.mix(id.applyAsLong(each)));
    }

    record Area(double x0, double y0, double x1, double y1) {
        private static final double FAR_M = 1e9;

        /** An entity can be a little beyond its zone's hand-off margin until that zone's next tick. */
        private static final double SLACK_M = 4 * ZoneGrid.HANDOFF_MARGIN_M;

        static Area parse(String text) {
            if (text.isEmpty()) {
                return new Area(-FAR_M, -FAR_M, FAR_M, FAR_M);
            }
            try {
                double[] ends = Stream.of(text.split(",", -1))
                        .mapToDouble(Double::parseDouble)
                        .toArray();
                boolean isBox = ends.length == 4 && ends[0] <= ends[2] && ends[1] <= ends[3];
                if (isBox && Arrays.stream(ends).allMatch(Double::isFinite)) {
                    return new Area(ends[0], ends[1], ends[2], ends[3]);
                }
            } catch (NumberFormatException e) {
                // Falls through to the same error as any other invalid text.
            }
            throw ApiException.badInput("area must be X0,Y0,X1,Y1 in metres, with the lower corner first");
        }

        boolean contains(Vec3 point) {
            return point.x() >= x0 && point.x() <= x1 && point.y() >= y0 && point.y() <= y1;
        }

        /** Whether the whole zone is inside, so that its entities can be counted without computing their positions. */
        boolean covers(ZoneKey zone, ZoneGrid grid) {
            return touches(zone, grid, -SLACK_M - grid.zoneSizeM());
        }

        /** Whether the area touches the zone once each of its edges has moved outwards by a margin. */
        boolean touches(ZoneKey zone, ZoneGrid grid, double marginM) {
            return zone.column() >= grid.indexAt(x0 - marginM)
                    && zone.column() <= grid.indexAt(x1 + marginM)
                    && zone.row() >= grid.indexAt(y0 - marginM)
                    && zone.row() <= grid.indexAt(y1 + marginM);
        }
    }

    record InArea(int total, List<ObjectNode> entities) {}

    record ListInArea(String world, Area area, long timeMs) implements NodeQuery<InArea> {
        @Override
        public List<InArea> answer(AdminContext node) {
            WorldKey key = WorldKey.parse(world);
            WorldInfo info = node.worldConfig().info(key);
            Predicate<ZoneKey> near = zone -> zone.world().equals(key) && area.touches(zone, info.grid(), Area.SLACK_M);
            List<EntityState> inside = new ArrayList<>();
            for (ActorInspector.Inspected zone : node.actors().zones(near)) {
                boolean covered = area.covers(zone.key(), info.grid());
                zone.ownedEntities().stream()
                        .filter(entity ->
                                covered || area.contains(entity.track(info).positionAt(timeMs)))
                        .forEach(inside::add);
            }
            List<ObjectNode> shown = inside.stream()
                    .sorted(order(EntityState::id, entity -> node.game().kinds().shapeOf(entity.gameplay()) != null))
                    .limit(MAX_ENTITIES)
                    .map(entity -> EntityJson.of(entity, node, timeMs))
                    .toList();
            return List.of(new InArea(inside.size(), shown));
        }
    }

    /** One zone's copy of an entity. If there are several, the one with the highest epoch is current. */
    record Copy(long epoch, ObjectNode entity) {}

    record Locate(long id) implements NodeQuery<Copy> {
        @Override
        public List<Copy> answer(AdminContext node) {
            return node.actors().zones(zone -> true).stream()
                    .flatMap(zone -> zone.ownedEntities().stream())
                    .filter(entity -> entity.id() == id)
                    .map(entity -> new Copy(entity.epoch(), EntityJson.inFull(entity, node)))
                    .toList();
        }
    }

    /** An entity that is crossing a border may be missed, or counted twice. */
    public Reply inArea(ApiRequest request) {
        record Entities(long timeMs, List<String> silent, int total, List<ObjectNode> entities) {}

        String world = WorldRoutes.worldOf(request, node.worldConfig());
        ListInArea query = new ListInArea(world, Area.parse(request.parameter("area", "")), node.nowMs());
        Answers<InArea> answers = ScatterGather.ask(node, query);
        Map<Long, ObjectNode> byId = new HashMap<>();
        int total = 0;
        for (InArea part : answers.rows()) {
            total += part.total;
            part.entities.forEach(entity -> byId.put(entity.path("id").asLong(), entity));
        }
        List<ObjectNode> shown = byId.values().stream()
                .sorted(order(entity -> entity.path("id").asLong(), entity -> entity.has("box")))
                .limit(MAX_ENTITIES)
                .toList();
        return Json.ok(new Entities(query.timeMs, answers.silent(), total, shown));
    }

    public Reply one(ApiRequest request) throws StoreException {
        Locate locate = new Locate(ApiRequest.id("an entity", request.subject()));
        // An entity that is not found may have been in a hand-off, so look once more.
        ObjectNode entity = find(locate)
                .or(() -> find(locate))
                .orElseThrow(() -> ApiException.unknown("entity " + locate.id + " in any zone"))
                .entity;
        return Json.ok(
                entity.putPOJO("characters", CharacterName.lookUp(node.accounts(), EntityJson.listedPlayers(entity))));
    }

    private Optional<Copy> find(Locate locate) {
        Answers<Copy> copies = ScatterGather.ask(node, locate);
        if (copies.rows().isEmpty() && !copies.silent().isEmpty()) {
            throw ApiException.unavailable("the entity may be on a node that does not answer: " + copies.silent());
        }
        return copies.rows().stream().max(Comparator.comparingLong(Copy::epoch));
    }
}
