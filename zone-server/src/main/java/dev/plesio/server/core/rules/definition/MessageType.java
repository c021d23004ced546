package dev.plesio.server.core.rules.definition;

import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.plesio.game.Rules;
import dev.plesio.protocol.v1.Wire;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One of the game's routed messages, and its rule if it has one.
 *
 * @param open whether the server accepts it from clients
 */
public record MessageType(Wire.Route route, boolean open, Message prototype, Rules.@Nullable RelayRule<Message> rule) {
    /** Empty if the bytes are not such a message. Fields that this version lacks are dropped, unseen by any rule. */
    public Optional<Message> parse(byte[] payload) {
        try {
            return Optional.of(DiscardUnknownFieldsParser.wrap(prototype.getParserForType())
                    .parseFrom(payload));
        } catch (InvalidProtocolBufferException e) {
            return Optional.empty();
        }
    }
}
