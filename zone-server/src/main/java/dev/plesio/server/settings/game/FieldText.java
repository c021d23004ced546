package dev.plesio.server.settings.game;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.util.Durations;
import dev.plesio.server.settings.source.SettingSources;
import dev.plesio.server.settings.source.SettingValues;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Collectors;

/** Parses the text of one protobuf field's value in {@code game-settings}. */
public final class FieldText {
    private static final String DURATION = "google.protobuf.Duration";

    /** The maximum is in decimal, since it may exceed a long. */
    private record Range(long min, String max) {}

    private FieldText() {}

    /** Whether a value is one piece of text, and not a section with keys of its own. */
    static boolean isWritten(FieldDescriptor field) {
        return field.getJavaType() != FieldDescriptor.JavaType.MESSAGE
                || field.getMessageType().getFullName().equals(DURATION);
    }

    /** Empty if the text does not have the field's {@link #form}. */
    static Optional<Object> parse(FieldDescriptor field, String text) {
        try {
            Optional<?> value = switch (field.getJavaType()) {
                case INT -> whole(text, range(field)).map(BigDecimal::intValue);
                case LONG -> whole(text, range(field)).map(BigDecimal::longValue);
                case FLOAT -> Optional.of(new BigDecimal(text).floatValue()).filter(Float::isFinite);
                case DOUBLE -> Optional.of(new BigDecimal(text).doubleValue()).filter(Double::isFinite);
                case BOOLEAN -> SettingValues.toFlag(text);
                case STRING -> Optional.of(text);
                case BYTE_STRING ->
                    Optional.of(ByteString.copyFrom(Base64.getDecoder().decode(text)));
                case ENUM -> choice(field, SettingSources.normalise(text));
                case MESSAGE -> SettingValues.toDuration(text).map(length -> Durations.fromNanos(length.toNanos()));
            };
            return value.map(Object.class::cast);
        } catch (IllegalArgumentException malformed) {
            // The exception is dropped, because its message would reveal the value.
            return Optional.empty();
        }
    }

    /** What a value of the field must be, for error messages. */
    public static String form(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case INT, LONG ->
                "a whole number from " + range(field).min + " to " + range(field).max + ", without points or commas";
            case FLOAT, DOUBLE -> "a number without a comma, such as 0.5 or 1500";
            case BOOLEAN -> "true or false";
            case STRING -> "text";
            case BYTE_STRING -> "bytes in base64";
            case ENUM ->
                field.getEnumType().getValues().stream()
                        .map(FieldText::shortName)
                        .collect(Collectors.joining(", ", "one of ", ""));
            case MESSAGE -> "a duration with its unit, such as 80ms or 5s";
        };
    }

    private static Range range(FieldDescriptor field) {
        return switch (field.getType()) {
            case INT32, SINT32, SFIXED32 -> new Range(Integer.MIN_VALUE, Integer.toString(Integer.MAX_VALUE));
            case UINT32, FIXED32 -> new Range(0, Integer.toUnsignedString(-1));
            case UINT64, FIXED64 -> new Range(0, Long.toUnsignedString(-1));
            default -> new Range(Long.MIN_VALUE, Long.toString(Long.MAX_VALUE));
        };
    }

    private static Optional<BigDecimal> whole(String text, Range range) {
        return Optional.of(new BigDecimal(text))
                .filter(number -> number.compareTo(BigDecimal.valueOf(range.min)) >= 0)
                .filter(number -> number.compareTo(new BigDecimal(range.max)) <= 0)
                .filter(number -> number.stripTrailingZeros().scale() <= 0);
    }

    private static Optional<EnumValueDescriptor> choice(FieldDescriptor field, String word) {
        return field.getEnumType().getValues().stream()
                .filter(value -> SettingSources.normalise(value.getName()).equals(word)
                        || shortName(value).equals(word))
                .findFirst();
    }

    /** An enum value's name without its type's prefix: {@code LOOT_RULE_FREE} becomes {@code free}. */
    private static String shortName(EnumValueDescriptor value) {
        String prefix =
                SettingSources.normalise(value.getType().getName().replaceAll("(?<=[a-z0-9])(?=[A-Z])", "_") + "_");
        String name = SettingSources.normalise(value.getName());
        return name.startsWith(prefix) ? name.substring(prefix.length()) : name;
    }
}
