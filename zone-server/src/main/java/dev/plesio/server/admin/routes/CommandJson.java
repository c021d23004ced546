package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.session.CommandTrace;
import org.jspecify.annotations.Nullable;

/** One of a client's recent commands, as {@code /api/players/ID} shows it. */
final class CommandJson {
    private CommandJson() {}

    static ObjectNode of(CommandTrace.Entry entry, GameDefinition game) {
        Wire.Command command = entry.command();
        boolean refused = entry.outcome() == CommandTrace.Outcome.REFUSED;
        return Json.object()
                .put("number", command.getNumber())
                .put("time_ms", entry.timeMs())
                .put("type", command.hasSend() ? typeOf(command.getSend(), game) : Json.word(command.getKindCase()))
                .put("verdict", Json.word(entry.outcome()))
                .put("refusal", refused ? Json.word(entry.refusal()) : null)
                .put("reason", refused ? entry.reason() : null)
                .set("content", command.hasSend() ? payloadOf(command.getSend(), game) : placeOf(command));
    }

    private static String typeOf(Wire.Send send, GameDefinition game) {
        int route = send.getRoute();
        return game.registry().route(route).map(Wire.Route::getName).orElse("route " + Integer.toUnsignedString(route));
    }

    /** A payload that exceeds its route's size limit is never parsed, so its content is null. */
    private static @Nullable JsonNode payloadOf(Wire.Send send, GameDefinition game) {
        return game.registry()
                .route(send.getRoute())
                .filter(route -> send.getPayload().size() <= route.getMaxBytes())
                .flatMap(route -> game.parse(route.getId(), send.getPayload().toByteArray()))
                .map(Json::of)
                .orElse(null);
    }

    private static JsonNode placeOf(Wire.Command command) {
        Wire.Motion motion = command.getMove().getMotion();
        Vec3 place = MotionCodec.read(
                command.hasMove() ? motion.getPosition() : command.getWalk().getGoal());
        return Json.object().put("x", place.x()).put("y", place.y()).put("z", place.z());
    }
}
