package dev.plesio.server.admin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.server.connection.Logbook;
import dev.plesio.server.game.Gameplay;
import org.jspecify.annotations.Nullable;

/** One of a client's commands, as the routes show it. */
record Deed(
        long number,
        long timeMs,
        String type,
        @Nullable JsonNode content,
        String verdict,
        @Nullable String refusal,
        @Nullable String reason) {
    static Deed of(Logbook.Entry entry, Gameplay game) {
        Wire.Command command = entry.command();
        boolean refused = entry.fate() == Logbook.Fate.REFUSED;
        return new Deed(
                command.getNumber(),
                entry.timeMs(),
                command.hasSend() ? typeOf(command.getSend().getRoute(), game) : Json.word(command.getKindCase()),
                contentOf(command, game),
                Json.word(entry.fate()),
                refused ? Json.word(entry.refusal()) : null,
                refused ? entry.reason() : null);
    }

    private static String typeOf(int route, Gameplay game) {
        return game.catalogue()
                .route(route)
                .map(Wire.Route::getName)
                .orElse("route " + Integer.toUnsignedString(route));
    }

    /** A message beyond its route's size is not read, here or anywhere. */
    private static @Nullable JsonNode contentOf(Wire.Command command, Gameplay game) {
        if (command.hasSend()) {
            Wire.Send send = command.getSend();
            return game.catalogue()
                    .route(send.getRoute())
                    .filter(route -> send.getPayload().size() <= route.getMaxBytes())
                    .flatMap(
                            route -> game.parse(route.getId(), send.getPayload().toByteArray()))
                    .map(Json::of)
                    .orElse(null);
        }
        Vec3 place = Motions.read(
                command.hasMove()
                        ? command.getMove().getMotion().getPosition()
                        : command.getWalk().getGoal());
        return Json.object().put("x", place.x()).put("y", place.y()).put("z", place.z());
    }
}
