package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.session.CommandTrace;
import org.jspecify.annotations.Nullable;

/** One of a client's recent commands, as {@code /api/players/ID} shows it. */
record CommandJson(
        long number,
        long timeMs,
        String type,
        @Nullable JsonNode content,
        String verdict,
        @Nullable String refusal,
        @Nullable String reason) {
    static CommandJson of(CommandTrace.Entry entry, GameDefinition game) {
        Wire.Command command = entry.command();
        boolean refused = entry.outcome() == CommandTrace.Outcome.REFUSED;
        return new CommandJson(
                command.getNumber(),
                entry.timeMs(),
                command.hasSend() ? typeOf(command.getSend().getRoute(), game) : Json.word(command.getKindCase()),
                contentOf(command, game),
                Json.word(entry.outcome()),
                refused ? Json.word(entry.refusal()) : null,
                refused ? entry.reason() : null);
    }

    private static String typeOf(int route, GameDefinition game) {
        return game.registry().route(route).map(Wire.Route::getName).orElse("route " + Integer.toUnsignedString(route));
    }

    /** A payload that exceeds its route's size limit is never parsed, so its content is null. */
    private static @Nullable JsonNode contentOf(Wire.Command command, GameDefinition game) {
        if (command.hasSend()) {
            Wire.Send send = command.getSend();
            return game.registry()
                    .route(send.getRoute())
                    .filter(route -> send.getPayload().size() <= route.getMaxBytes())
                    .flatMap(
                            route -> game.parse(route.getId(), send.getPayload().toByteArray()))
                    .map(Json::of)
                    .orElse(null);
        }
        Vec3 place = MotionCodec.read(
                command.hasMove()
                        ? command.getMove().getMotion().getPosition()
                        : command.getWalk().getGoal());
        return Json.object().put("x", place.x()).put("y", place.y()).put("z", place.z());
    }
}
