package dev.plesio.server.core.rules.definition;

import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.plesio.game.Rules;
import dev.plesio.protocol.v1.Wire;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A message type that has a route, with its rule if it has one.
 *
 * @param open whether the server accepts it from clients
 * @param fromServer whether rules may send it
 */
public record MessageType(
        Wire.Route route,
        boolean open,
        boolean fromServer,
        Message prototype,
        Rules.@Nullable RelayRule<Message> rule) {
    public String name() {
        return route.getName();
    }

    /** Empty if the payload is invalid. Unknown fields are dropped, so nothing is relayed that no rule could check. */
    public Optional<Message> parse(byte[] payload) {
        try {
            return Optional.of(DiscardUnknownFieldsParser.wrap(prototype.getParserForType())
                    .parseFrom(payload));
        } catch (InvalidProtocolBufferException e) {
            return Optional.empty();
        }
    }

    /** Encodes a message of this type for clients. Throws if it is larger than its route allows. */
    public Wire.Delivery.Builder delivery(Message message) {
        if (message.getSerializedSize() > route.getMaxBytes()) {
            throw new IllegalArgumentException("this " + name() + " has " + message.getSerializedSize()
                    + " bytes, and its route allows " + route.getMaxBytes());
        }
        return Wire.Delivery.newBuilder().setRoute(route.getId()).setPayload(message.toByteString());
    }

    /** Encodes a message that a rule sends. Its route must have one of the scopes. */
    public Wire.Delivery.Builder deliveryFromRule(Message message, long nowMs, Wire.Scope... scopes) {
        if (!List.of(scopes).contains(route.getScope())) {
            throw new IllegalArgumentException(
                    name() + " has " + route.getScope() + ", but this needs one of " + List.of(scopes));
        }
        if (!fromServer) {
            throw new IllegalArgumentException(name() + " may be sent only by clients");
        }
        return delivery(message).setTimeMs(nowMs);
    }
}
