package dev.plesio.server.core.rules.runtime;

import com.google.protobuf.Message;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.definition.RouteOptions;
import java.util.List;

/** Encodes the game's messages for clients, and checks each against its route's scope, direction and size. */
final class ClientMessageEncoder {
    private static final int MAX_CHANNEL_CHARACTERS = 64;

    private final GameDefinition game;
    private final long arrivalMs;
    private final long nowMs;

    ClientMessageEncoder(GameDefinition game, long arrivalMs, long nowMs) {
        this.game = game;
        this.arrivalMs = arrivalMs;
        this.nowMs = nowMs;
    }

    static String checked(String channel) {
        if (channel.isEmpty() || channel.length() > MAX_CHANNEL_CHARACTERS) {
            throw new IllegalArgumentException("a channel's name has 1 to " + MAX_CHANNEL_CHARACTERS + " characters");
        }
        return channel;
    }

    /** Encodes a message that a rule sends. Its route must have one of the scopes. */
    Wire.Delivery.Builder fromRules(Message message, Wire.Scope... scopes) {
        Wire.Route route = game.routeOf(message);
        if (!List.of(scopes).contains(route.getScope())) {
            throw new IllegalArgumentException(
                    route.getName() + " has " + route.getScope() + ", but this needs one of " + List.of(scopes));
        }
        if (!RouteOptions.letServerSend(message.getDescriptorForType())) {
            throw new IllegalArgumentException(route.getName() + " may be sent only by clients");
        }
        return delivery(route, message).setTimeMs(nowMs);
    }

    Wire.Delivery.Builder delivery(Wire.Route route, Message message) {
        if (message.getSerializedSize() > route.getMaxBytes()) {
            throw new IllegalArgumentException("this " + route.getName() + " has " + message.getSerializedSize()
                    + " bytes, and its route allows " + route.getMaxBytes());
        }
        return Wire.Delivery.newBuilder().setRoute(route.getId()).setPayload(message.toByteString());
    }

    ClientMessage of(Wire.Delivery.Builder delivery) {
        return ClientMessage.of(
                game.registry().isMinor(delivery.getRoute()) ? ClientMessage.Kind.MINOR : ClientMessage.Kind.OTHER,
                arrivalMs,
                Wire.Notice.newBuilder().setDelivery(delivery));
    }

    ClientMessage of(ClientMessage.Kind kind, List<Wire.Notice.Builder> notices) {
        return ClientMessage.of(kind, arrivalMs, notices.toArray(Wire.Notice.Builder[]::new));
    }
}
