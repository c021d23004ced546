package dev.plesio.server.core.rules.definition;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.plesio.game.Rules;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * What a game has declared about saving.
 *
 * @param types the kinds and timer messages that are persistent
 * @param doors the names or classes of the places whose doors are persistent
 * @param firstStarts the {@code onFirstStart} rules by name, in the order of their declaration
 * @param migrations by type, a function from the saved bytes and their version to the current message
 */
public record PersistenceDeclarations(
        Set<String> types,
        List<String> doors,
        Map<String, Rules.ZoneRule> firstStarts,
        Map<String, BiFunction<ByteString, Integer, Message>> migrations) {}
