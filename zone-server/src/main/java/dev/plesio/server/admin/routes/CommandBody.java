package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.settings.game.FieldText;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Parses a command's JSON. It checks one value at a time, since protobuf's parser does not say which it cannot read. */
final class CommandBody {
    /**
     * "1.000" means a thousand in many countries, but protobuf reads it as 1. Protobuf itself refuses any other three
     * decimals in an integer.
     */
    private static final Pattern GROUPED_DIGITS = Pattern.compile("[-+]?[0-9]+\\.000");

    private static final int MAX_QUOTED_CHARACTERS = 60;

    private CommandBody() {}

    /** Errors that concern no single value, such as an unknown field, are left to the parser. */
    static Message parse(Message prototype, ApiRequest request) {
        Descriptor type = prototype.getDescriptorForType();
        checkMessage(type, request.json(), "");
        try {
            Message.Builder command = prototype.newBuilderForType();
            JsonFormat.parser().merge(request.body(), command);
            return command.build();
        } catch (InvalidProtocolBufferException e) {
            throw ApiException.badInput("the body is not a " + type.getFullName() + ": " + e.getMessage());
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
        JavaType type = field.getJavaType();
        String file =
                type == JavaType.MESSAGE ? field.getMessageType().getFile().getName() : "";
        if (file.equals("google/protobuf/wrappers.proto")) {
            checkValue(field.getMessageType().findFieldByName("value"), value, path);
        } else if (type == JavaType.MESSAGE && !file.startsWith("google/protobuf/")) {
            require(value.isObject(), path, "a JSON object", value);
            checkMessage(field.getMessageType(), value, path + ".");
        } else {
            boolean whole = type == JavaType.INT || type == JavaType.LONG;
            boolean grouped = whole && GROUPED_DIGITS.matcher(value.asText()).matches();
            require(!grouped && parses(field, value), path, expectation(field), value);
        }
    }

    private static boolean parses(FieldDescriptor field, JsonNode value) {
        JsonNode alone = Json.object().putPOJO(field.getName(), field.isRepeated() ? List.of(value) : value);
        try {
            JsonFormat.parser().merge(alone.toString(), DynamicMessage.newBuilder(field.getContainingType()));
            return true;
        } catch (InvalidProtocolBufferException e) {
            return false;
        }
    }

    private static String expectation(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case ENUM -> "one of " + String.join(", ", enumValues(field));
            case MESSAGE -> "the JSON of a " + field.getMessageType().getFullName();
            default -> FieldText.form(field);
        };
    }

    /** The names that an enum field takes. Empty for any other field. */
    static List<String> enumValues(FieldDescriptor field) {
        List<EnumValueDescriptor> values =
                field.getJavaType() == JavaType.ENUM ? field.getEnumType().getValues() : List.of();
        return values.stream().map(EnumValueDescriptor::getName).toList();
    }

    private static void require(boolean holds, String path, String expectation, JsonNode value) {
        if (!holds) {
            String given = value.toString();
            throw ApiException.badInput("the field " + path + " must be " + expectation + ", but is "
                    + (given.length() > MAX_QUOTED_CHARACTERS ? "something else" : given));
        }
    }
}
