package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.rules.solids.SolidShape;
import java.util.stream.Stream;

/** An entity as the routes show it. The id is a string, since a JavaScript number cannot hold it. */
final class EntityJson {
    private EntityJson() {}

    static ObjectNode of(EntityState entity, AdminContext node, long nowMs) {
        Track track = entity.track(node.worldConfig().info(entity.zone().world()));
        Vec3 position = entity.riding().placement().positionAt(track, nowMs);
        Vec3 velocity = track.velocityAt(nowMs);
        int kind = entity.gameplay().encodedState().kind();
        ObjectNode json = Json.object()
                .put("id", Long.toString(entity.id()))
                .put("player", !entity.isNpc())
                .put("name", entity.gameplay().name())
                .put(
                        "kind",
                        node.game()
                                .registry()
                                .kind(kind)
                                .map(Wire.Kind::getName)
                                .orElse(""))
                .put("x", Json.hundredths(position.x()))
                .put("y", Json.hundredths(position.y()))
                .put("z", Json.hundredths(position.z()))
                .put("vx", Json.hundredths(velocity.x()))
                .put("vy", Json.hundredths(velocity.y()))
                .put("yaw", Json.hundredths(track.orientationAt(nowMs).yaw()));
        SolidShape shape = node.game().kinds().shapeOf(entity.gameplay());
        if (shape != null) {
            Box box = shape.boxAt(entity.motion());
            json.putObject("box")
                    .put("x0", box.low().x())
                    .put("y0", box.low().y())
                    .put("x1", box.high().x())
                    .put("y1", box.high().y())
                    .put("open", shape.isOpen(entity.gameplay().encodedState().message()));
        }
        return json;
    }

    /** The same keys, plus the entity's zone and its whole state. */
    static ObjectNode inFull(EntityState entity, AdminContext node) {
        GameplayState gameplay = entity.gameplay();
        ObjectNode json = of(entity, node, node.nowMs())
                .put("world", entity.zone().world().toString())
                .put("column", entity.zone().column())
                .put("row", entity.zone().row())
                .put("max_speed", node.game().kinds().speedOf(gameplay))
                .set("state", Json.of(node.game().kinds().decode(gameplay.encodedState())));
        json.putObject("visibility")
                .put("exclusive", gameplay.visibility().exclusive())
                .putPOJO("players", Json.ids(gameplay.visibility().players()));
        ArrayNode timers = json.putArray("timers");
        for (PendingTimers.Timer timer : gameplay.timers().timers()) {
            timers.addObject().put("type", timer.message().type()).put("due_ms", timer.dueMs());
        }
        String kind = json.path("kind").asText();
        json.put(
                "view_radius",
                node.game()
                        .registry()
                        .viewRadiusM(kind, node.worldConfig().info().viewRadiusM()));
        ArrayNode rides = json.putArray("rides");
        Stream.concat(entity.riding().ride().stream(), entity.riding().riderRides().stream())
                .forEach(ride -> rides.addObject()
                        .put("rider", Long.toString(ride.rider()))
                        .put("carrier", Long.toString(ride.carrier()))
                        .put("seat", ride.seat())
                        .put("driving", ride.driving()));
        return json;
    }

    /** The player ids in the visibility list of a result of {@link #inFull} that a node has sent. */
    static Stream<String> listedPlayers(ObjectNode entity) {
        return entity.at("/visibility/players").valueStream().map(JsonNode::asText);
    }
}
