package dev.plesio.server.core.rules.definition;

import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.plesio.game.Rules;
import dev.plesio.protocol.v1.Wire;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A message type that has a route, with its rule if it has one.
 *
 * @param open whether the server accepts it from clients
 */
public record MessageType(Wire.Route route, boolean open, Message prototype, Rules.@Nullable RelayRule<Message> rule) {
    /** Empty if the payload is invalid. Unknown fields are dropped, so nothing is relayed that no rule could check. */
    public Optional<Message> parse(byte[] payload) {
        try {
            return Optional.of(DiscardUnknownFieldsParser.wrap(prototype.getParserForType())
                    .parseFrom(payload));
        } catch (InvalidProtocolBufferException e) {
            return Optional.empty();
        }
    }
}
