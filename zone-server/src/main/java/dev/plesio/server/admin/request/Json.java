package dev.plesio.server.admin.request;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import com.google.protobuf.util.JsonFormat;
import dev.plesio.server.http.Reply;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** The JSON conventions of the admin routes. A record's components become its keys, in snake case. */
public final class Json {
    /** Unknown keys are skipped, as a node of another version may send some. */
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static Reply ok(Object value) {
        return Reply.json(HttpResponseStatus.OK, MAPPER.valueToTree(value));
    }

    /**
     * A protobuf message as JSON, including its zero fields. A message without a JSON form, such as one that contains
     * an {@code Any}, becomes a string in protobuf's text format.
     */
    public static JsonNode of(Message message) {
        try {
            return read(printer().alwaysPrintFieldsWithNoPresence().print(message));
        } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
            return TextNode.valueOf(TextFormat.printer().printToString(message));
        }
    }

    /** A list that is cut to a limit, under a key, and {@code more}, which says whether anything was left out. */
    public static ObjectNode page(String key, List<?> found, int limit) {
        return object().put("more", found.size() > limit).putPOJO(key, found.subList(0, Math.min(found.size(), limit)));
    }

    /** A printer that gives equal messages the same text. */
    public static JsonFormat.Printer printer() {
        return JsonFormat.printer().preservingProtoFieldNames().sortingMapKeys().omittingInsignificantWhitespace();
    }

    /** Parses JSON that this program wrote, and which is therefore valid. */
    public static JsonNode read(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ids as strings, since a JavaScript number cannot hold one. */
    public static List<String> ids(Collection<Long> ids) {
        return ids.stream().map(String::valueOf).toList();
    }

    /** Rounds to two decimals, since positions and speeds are whole centimetres on the wire. */
    public static double hundredths(double value) {
        return Math.round(value * 100) / 100.0;
    }

    /** An enum constant's name in JSON, such as {@code too_fast} for {@code REFUSAL_TOO_FAST}. */
    public static String word(Enum<?> value) {
        return value.name().replaceFirst("^(REFUSAL|FAREWELL)_", "").toLowerCase(Locale.ROOT);
    }

    /** A load, to a hundredth of a percent of a core. */
    public static double cores(double load) {
        return Math.round(load * 1e4) / 1e4;
    }
}
