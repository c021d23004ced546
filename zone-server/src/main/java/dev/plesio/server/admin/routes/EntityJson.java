package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.rules.definition.GameDefinition;
import java.util.stream.Stream;

/** An entity as the routes show it. The id is a string, since a JavaScript number cannot hold it. */
record EntityJson(
        String id,
        boolean player,
        String name,
        String kind,
        double x,
        double y,
        double z,
        double vx,
        double vy,
        double yaw) {
    static EntityJson of(EntityState entity, Track track, GameDefinition game, long nowMs) {
        Vec3 position = track.positionAt(nowMs);
        Vec3 velocity = track.velocityAt(nowMs);
        return new EntityJson(
                Long.toString(entity.id()),
                !entity.isNpc(),
                entity.gameplay().name(),
                game.registry()
                        .kind(entity.gameplay().encodedState().kind())
                        .map(Wire.Kind::getName)
                        .orElse(""),
                Json.hundredths(position.x()),
                Json.hundredths(position.y()),
                Json.hundredths(position.z()),
                Json.hundredths(velocity.x()),
                Json.hundredths(velocity.y()),
                Json.hundredths(track.orientationAt(nowMs).yaw()));
    }

    /** The same keys, plus the entity's zone and its whole state. */
    static ObjectNode inFull(EntityState entity, AdminContext node) {
        WorldKey world = entity.zone().world();
        GameplayState gameplay = entity.gameplay();
        Track track = entity.track(node.worldConfig().info(world));
        ObjectNode json = Json.objectOf(of(entity, track, node.game(), node.nowMs()))
                .put("world", world.toString())
                .put("column", entity.zone().column())
                .put("row", entity.zone().row())
                .put("max_speed", node.game().kinds().speedOf(gameplay));
        json.set("state", Json.of(node.game().kinds().decode(gameplay.encodedState())));
        ArrayNode listed = json.putObject("visibility")
                .put("exclusive", gameplay.visibility().exclusive())
                .putArray("players");
        gameplay.visibility().players().forEach(player -> listed.add(player.toString()));
        ArrayNode timers = json.putArray("timers");
        gameplay.timers()
                .timers()
                .forEach(timer ->
                        timers.addObject().put("type", timer.message().type()).put("due_ms", timer.dueMs()));
        return json;
    }

    /** The player ids in the visibility list of a result of {@link #inFull}. */
    static Stream<String> listedPlayers(ObjectNode entity) {
        return entity.at("/visibility/players").valueStream().map(JsonNode::asText);
    }
}
