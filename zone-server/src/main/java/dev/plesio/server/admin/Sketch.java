package dev.plesio.server.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.game.Gameplay;
import dev.plesio.server.game.Persona;
import dev.plesio.server.world.Avatar;
import java.util.stream.Stream;

/** An entity as the routes show it. The id is text, since JavaScript's numbers cannot hold it. */
record Sketch(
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
    static Sketch of(Avatar avatar, Track track, Gameplay game, long nowMs) {
        Vec3 position = track.positionAt(nowMs);
        Vec3 velocity = track.velocityAt(nowMs);
        return new Sketch(
                Long.toString(avatar.id()),
                !avatar.isNpc(),
                avatar.persona().name(),
                game.catalogue()
                        .kind(avatar.persona().sheet().kind())
                        .map(Wire.Kind::getName)
                        .orElse(""),
                Json.hundredths(position.x()),
                Json.hundredths(position.y()),
                Json.hundredths(position.z()),
                Json.hundredths(velocity.x()),
                Json.hundredths(velocity.y()),
                Json.hundredths(track.orientationAt(nowMs).yaw()));
    }

    /** A sketch with the entity's zone and its whole state. */
    static ObjectNode inFull(Avatar avatar, Premises node) {
        WorldKey world = avatar.zone().world();
        Persona persona = avatar.persona();
        Track track = avatar.track(node.rules().info(world));
        ObjectNode json = Json.objectOf(of(avatar, track, node.game(), node.nowMs()))
                .put("world", world.toString())
                .put("column", avatar.zone().column())
                .put("row", avatar.zone().row())
                .put("max_speed", node.game().speedOf(persona));
        json.set("state", Json.of(node.game().stateOf(persona.sheet())));
        ArrayNode listed = json.putObject("visibility")
                .put("exclusive", persona.visibility().exclusive())
                .putArray("players");
        persona.visibility().players().forEach(player -> listed.add(player.toString()));
        ArrayNode timers = json.putArray("timers");
        persona.agenda()
                .timers()
                .forEach(timer ->
                        timers.addObject().put("type", timer.message().type()).put("due_ms", timer.dueMs()));
        return json;
    }

    /** The ids in the visibility of an entity that is given in full. */
    static Stream<String> listedPlayers(ObjectNode entity) {
        return entity.at("/visibility/players").valueStream().map(JsonNode::asText);
    }
}
