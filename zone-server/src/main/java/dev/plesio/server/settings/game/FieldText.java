package dev.plesio.server.settings.game;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.typesafe.config.ConfigException;
import dev.plesio.server.settings.source.SettingSources;
import dev.plesio.server.settings.source.SettingValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Parses the text of one protobuf field's value in {@code game-settings}. */
final class FieldText {
    private static final String DURATION = "google.protobuf.Duration";

    private record Range(BigInteger min, BigInteger max) {}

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
                case INT -> whole(text, range(field)).map(BigInteger::intValue);
                case LONG -> whole(text, range(field)).map(BigInteger::longValue);
                case FLOAT -> Optional.of(new BigDecimal(text).floatValue()).filter(Float::isFinite);
                case DOUBLE -> Optional.of(new BigDecimal(text).doubleValue()).filter(Double::isFinite);
                case BOOLEAN -> SettingValues.toFlag(text);
                case STRING -> Optional.of(text);
                case BYTE_STRING ->
                    Optional.of(ByteString.copyFrom(Base64.getDecoder().decode(text)));
                case ENUM -> choice(field, SettingSources.normalise(text));
                case MESSAGE -> duration(text.toLowerCase(Locale.ROOT));
            };
            return value.map(Object.class::cast);
        } catch (IllegalArgumentException | ConfigException malformed) {
            // The exception is dropped, because its message would reveal the value.
            return Optional.empty();
        }
    }

    static String form(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case INT, LONG ->
                "a whole number from " + range(field).min + " to " + range(field).max + ", without a comma";
            case FLOAT, DOUBLE -> "a number without a comma, such as 0.5 or 1500";
            case BOOLEAN -> "true or false";
            case STRING -> "text";
            case BYTE_STRING -> "bytes in base64";
            case ENUM ->
                "one of "
                        + field.getEnumType().getValues().stream()
                                .map(FieldText::shortName)
                                .collect(Collectors.joining(", "));
            case MESSAGE -> "a duration with its unit, such as 80ms or 5s";
        };
    }

    private static Range range(FieldDescriptor field) {
        int bits = field.getJavaType() == FieldDescriptor.JavaType.INT ? Integer.SIZE : Long.SIZE;
        BigInteger min = switch (field.getType()) {
            case UINT32, UINT64, FIXED32, FIXED64 -> BigInteger.ZERO;
            default -> BigInteger.ONE.shiftLeft(bits - 1).negate();
        };
        return new Range(min, min.add(BigInteger.ONE.shiftLeft(bits)).subtract(BigInteger.ONE));
    }

    private static Optional<BigInteger> whole(String text, Range range) {
        return Optional.of(new BigDecimal(text))
                .filter(number -> number.compareTo(new BigDecimal(range.min)) >= 0
                        && number.compareTo(new BigDecimal(range.max)) <= 0)
                .map(BigDecimal::stripTrailingZeros)
                .filter(number -> number.scale() <= 0)
                .map(BigDecimal::toBigInteger);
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

    /** Stricter than HOCON, which reads a bare number as milliseconds and silently caps a very long duration. */
    private static Optional<com.google.protobuf.Duration> duration(String text) {
        return Optional.of(SettingValues.single(text).getDuration("value"))
                .filter(length -> length.isZero() || Character.isLetter(text.charAt(text.length() - 1)))
                .filter(length -> !length.isNegative() && !length.equals(Duration.ofNanos(Long.MAX_VALUE)))
                .map(length -> com.google.protobuf.Duration.newBuilder()
                        .setSeconds(length.getSeconds())
                        .setNanos(length.getNano())
                        .build());
    }
}
