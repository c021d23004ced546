package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.Json;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Checks a command's JSON one value at a time, since protobuf's parser does not say which field it cannot read. */
final class CommandBody {
    /**
     * "1.000" means a thousand in many countries, but protobuf reads it as 1. Protobuf itself refuses any other three
     * decimals in an integer.
     */
    private static final Pattern GROUPED_DIGITS = Pattern.compile("[-+]?[0-9]+\\.000");

    private static final int MAX_QUOTED_CHARACTERS = 60;

    private static final ObjectReader AS_SPELT = Json.MAPPER
            .reader()
            .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);

    private CommandBody() {}

    /**
     * The body must be a JSON object. Errors that concern no single value, such as an unknown field, are left to the
     * parser.
     */
    static void check(Descriptor type, String body) {
        try {
            checkMessage(type, AS_SPELT.readTree(body), "");
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void checkMessage(Descriptor type, JsonNode message, String prefix) {
        for (FieldDescriptor field : type.getFields()) {
            JsonNode value = message.get(message.has(field.getName()) ? field.getName() : field.getJsonName());
            if (value != null && !value.isNull()) {
                checkField(field, value, prefix + field.getName());
            }
        }
    }

    private static void checkField(FieldDescriptor field, JsonNode value, String path) {
        if (field.isMapField()) {
            require(value.isObject(), path, "a JSON object", value);
            for (Map.Entry<String, JsonNode> entry : value.properties()) {
                Descriptor pair = field.getMessageType();
                checkValue(pair.findFieldByName("key"), Json.MAPPER.valueToTree(entry.getKey()), path + " (a key)");
                checkValue(pair.findFieldByName("value"), entry.getValue(), path + "[" + entry.getKey() + "]");
            }
        } else if (field.isRepeated()) {
            require(value.isArray(), path, "a JSON array", value);
            for (int i = 0; i < value.size(); i++) {
                checkValue(field, value.get(i), path + "[" + i + "]");
            }
        } else {
            checkValue(field, value, path);
        }
    }

    private static void checkValue(FieldDescriptor field, JsonNode value, String path) {
        FieldDescriptor.JavaType type = field.getJavaType();
        if (type == FieldDescriptor.JavaType.MESSAGE) {
            Descriptor message = field.getMessageType();
            if (message.getFile().getName().equals("google/protobuf/wrappers.proto")) {
                checkValue(message.findFieldByName("value"), value, path);
                return;
            }
            if (!message.getFile().getPackage().equals("google.protobuf")) {
                require(value.isObject(), path, "a JSON object", value);
                checkMessage(message, value, path + ".");
                return;
            }
        }
        boolean whole = type == FieldDescriptor.JavaType.INT || type == FieldDescriptor.JavaType.LONG;
        require(
                !(whole && GROUPED_DIGITS.matcher(value.asText()).matches()) && parses(field, value),
                path,
                expectation(field),
                value);
    }

    private static boolean parses(FieldDescriptor field, JsonNode value) {
        JsonNode alone = Json.object()
                .set(
                        field.getName(),
                        field.isRepeated() ? Json.MAPPER.createArrayNode().add(value) : value);
        try {
            JsonFormat.parser().merge(alone.toString(), DynamicMessage.newBuilder(field.getContainingType()));
            return true;
        } catch (InvalidProtocolBufferException e) {
            return false;
        }
    }

    private static String expectation(FieldDescriptor field) {
        return switch (field.getType()) {
            case INT32, SINT32, SFIXED32 -> wholeNumber(Integer.MIN_VALUE, Integer.toString(Integer.MAX_VALUE));
            case INT64, SINT64, SFIXED64 -> wholeNumber(Long.MIN_VALUE, Long.toString(Long.MAX_VALUE));
            case UINT32, FIXED32 -> wholeNumber(0, Integer.toUnsignedString(-1));
            case UINT64, FIXED64 -> wholeNumber(0, Long.toUnsignedString(-1));
            case FLOAT, DOUBLE -> "a number such as 2.5";
            case BOOL -> "true or false";
            case STRING -> "a string";
            case BYTES -> "Base64";
            case ENUM -> "one of " + String.join(", ", enumValues(field));
            case MESSAGE, GROUP -> "the JSON of a " + field.getMessageType().getFullName();
        };
    }

    /** The names that an enum field takes. Empty for any other field. */
    static List<String> enumValues(FieldDescriptor field) {
        return field.getType() == FieldDescriptor.Type.ENUM
                ? field.getEnumType().getValues().stream()
                        .map(EnumValueDescriptor::getName)
                        .toList()
                : List.of();
    }

    private static String wholeNumber(long least, String most) {
        return "a whole number from " + least + " to " + most + ", without points or commas";
    }

    private static void require(boolean holds, String path, String expectation, JsonNode value) {
        if (!holds) {
            String given = value.toString();
            throw ApiException.badInput("the field " + path + " must be " + expectation + ", but is "
                    + (given.length() > MAX_QUOTED_CHARACTERS ? "something else" : given));
        }
    }
}
