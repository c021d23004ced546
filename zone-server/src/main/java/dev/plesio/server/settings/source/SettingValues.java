package dev.plesio.server.settings.source;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.server.settings.SettingsException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Typed access to settings. Each method checks the value's form and range, and names the key if either is wrong. */
public final class SettingValues {
    private static final Pattern QUANTITY = Pattern.compile("(-?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?)\\s*(.*)");
    private static final Pattern COMMA_IN_NUMBER = Pattern.compile("-?\\d*,\\d");

    private final Map<String, ConfigValue> given;
    private final Config defaults;

    SettingValues(Map<String, ConfigValue> given, Config defaults) {
        this.given = Map.copyOf(given);
        this.defaults = defaults;
    }

    public boolean isGiven(String key) {
        return given.containsKey(key);
    }

    /** The keys with this prefix that the user has set, sorted. */
    public List<String> givenUnder(String prefix) {
        return given.keySet().stream()
                .filter(key -> key.startsWith(prefix))
                .sorted()
                .toList();
    }

    public String text(String key) {
        if (value(key) instanceof ConfigList) {
            throw new SettingsException(key + " takes one value, not a list");
        }
        return asWritten(value(key));
    }

    public List<String> list(String key) {
        return items(value(key));
    }

    /** A HOCON list, or text such as {@code a, b} or {@code [a, b]}. */
    public static List<String> items(ConfigValue value) {
        Stream<String> items = value instanceof ConfigList list
                ? list.stream().map(SettingValues::asWritten)
                : Arrays.stream(asWritten(value).replaceAll("^\\[|]$", "").split(","))
                        .map(item -> item.strip().replaceAll("^\"(.*)\"$", "$1"));
        return items.filter(item -> !item.isEmpty()).toList();
    }

    /** One of an enum's constants, in any letter case, and with hyphens for its underscores. */
    public <E extends Enum<E>> E choice(String key, E[] choices) {
        List<String> words = Stream.of(choices)
                .map(choice -> SettingSources.normalise(choice.name()))
                .toList();
        int index = words.indexOf(text(key).toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw wrong(key, "one of " + String.join(", ", words));
        }
        return choices[index];
    }

    public boolean flag(String key) {
        return toFlag(text(key)).orElseThrow(() -> wrong(key, "true or false"));
    }

    public static Optional<Boolean> toFlag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> Optional.of(true);
            case "false", "no", "off" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    public int count(String key, int min, int max) {
        double value = quantity(key, Map.of("", 1.0));
        if (!(value >= min && value <= max) || value != Math.rint(value)) {
            throw wrong(key, "a whole number from " + min + " to " + max);
        }
        return (int) value;
    }

    /** Rounded to centimetres, which is the precision of the wire. */
    public double metres(String key, double min, double max) {
        double value = quantity(key, Map.of("", 1.0, "m", 1.0, "cm", 0.01, "km", 1000.0));
        return Centimetres.toMetres(Centimetres.of(within(key, value, min, max, "m")));
    }

    public double speed(String key, double min, double max) {
        double value = quantity(key, Map.of("", 1.0, "m/s", 1.0));
        return Centimetres.toMetres(Centimetres.of(within(key, value, min, max, "m/s")));
    }

    /** A bare number is refused: HOCON would read it as milliseconds, and its writer may have meant seconds. */
    public int millis(String key, int min, int max) {
        String text = number(key).toLowerCase(Locale.ROOT);
        try {
            Duration duration = single(text).getDuration("value");
            long millis = duration.toMillis();
            if (millis >= min
                    && millis <= max
                    && (duration.isZero() || Character.isLetter(text.charAt(text.length() - 1)))) {
                return (int) millis;
            }
        } catch (ConfigException e) {
            throw wrong(key, "a duration such as 80ms or 5s");
        }
        throw wrong(key, "a duration with its unit, from " + min + "ms to " + max + "ms");
    }

    public int bytesPerSecond(String key, int min, int max) {
        double value =
                quantity(key, Map.of("", 1.0, "b", 1.0, "kb", 1e3, "kb/s", 1e3, "kib", 1024.0, "mb", 1e6, "mb/s", 1e6));
        return (int) within(key, value, min, max, "bytes a second, such as 16kB");
    }

    public Path path(String key) {
        return toPath(key, text(key));
    }

    static Path toPath(String key, String text) {
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw new SettingsException(key + " is not a path: " + e.getReason(), e);
        }
    }

    /** Empty unless the text is a URL with a host, a valid port, and a scheme that matches the pattern. */
    public static Optional<URI> toUrl(String text, String schemes) {
        try {
            return Optional.of(new URI(text))
                    .filter(url -> String.valueOf(url.getScheme()).matches("(?i)" + schemes)
                            && url.getHost() != null
                            && url.getPort() <= 65_535);
        } catch (URISyntaxException malformed) {
            return Optional.empty();
        }
    }

    public SettingsException wrong(String key, String expected) {
        return new SettingsException(key + " must be " + expected + ", but is \"" + asWritten(value(key)) + "\"");
    }

    /** The value in the base unit, or NaN if it is not a number with one of these units. */
    private double quantity(String key, Map<String, Double> units) {
        Matcher parts = QUANTITY.matcher(number(key));
        return parts.matches()
                ? Double.parseDouble(parts.group(1))
                        * units.getOrDefault(parts.group(2).toLowerCase(Locale.ROOT), Double.NaN)
                : Double.NaN;
    }

    /** Refuses a comma, since 1,500 means one and a half in some countries and fifteen hundred in others. */
    private String number(String key) {
        String text = text(key);
        if (COMMA_IN_NUMBER.matcher(text).lookingAt()) {
            throw wrong(key, "a number without a comma, such as 0.5 or 1500");
        }
        return text;
    }

    private double within(String key, double value, double min, double max, String unit) {
        if (!(value >= min && value <= max)) {
            throw wrong(key, "from " + plain(min) + " to " + plain(max) + " " + unit);
        }
        return value;
    }

    private ConfigValue value(String key) {
        return given.containsKey(key) ? given.get(key) : defaults.getValue(key);
    }

    /**
     * The value's original text. HOCON reads 007 as a number, but as a token or a layer's name it must not become 7.
     */
    public static String asWritten(ConfigValue value) {
        return value.unwrapped() instanceof Number
                ? value.atKey("value").getString("value")
                : String.valueOf(value.unwrapped());
    }

    public static Config single(String value) {
        return ConfigValueFactory.fromAnyRef(value).atKey("value");
    }

    public static String plain(double number) {
        return BigDecimal.valueOf(number)
                .setScale(2, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }
}
