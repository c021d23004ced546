package dev.plesio.server.settings.source;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigValue;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.game.GameSettings;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Typed access to settings. Each method checks the value's form and range, and names the key if either is wrong. */
public final class SettingValues {
    private static final Pattern QUANTITY = Pattern.compile("(-?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?)\\s*(.*)");
    private static final Pattern COMMA_IN_NUMBER = Pattern.compile("-?\\d*,\\d");

    private final Map<String, ConfigValue> given = new HashMap<>();
    private final Config defaults = defaults();
    private final GameSettings gameSettings = new GameSettings();
    private final Config pekko;

    /**
     * Reads the defaults, then the file, then the assignments. A later value replaces an earlier one.
     *
     * @param assignments each as {@code KEY=VALUE}, the key without {@code plesio.}
     */
    public SettingValues(@Nullable Path file, List<String> assignments) {
        SettingSources sources = new SettingSources(defaults, given, gameSettings);
        this.pekko = file == null ? ConfigFactory.empty() : sources.addFile(file);
        assignments.forEach(sources::addAssignment);
    }

    /** Parses reference.conf directly, because ConfigFactory.load would mix in system properties without any check. */
    public static Config defaults() {
        return ConfigFactory.parseResources(SettingValues.class.getClassLoader(), "reference.conf")
                .withOnlyPath("plesio")
                .resolve()
                .getConfig("plesio");
    }

    public GameSettings gameSettings() {
        return gameSettings;
    }

    /** The file's {@code pekko} section. */
    public Config pekko() {
        return pekko;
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

    public double acceleration(String key, double min, double max) {
        double value = quantity(key, Map.of("", 1.0, "m/s2", 1.0, "m/s²", 1.0));
        return Centimetres.toMetres(Centimetres.of(within(key, value, min, max, "m/s²")));
    }

    public int millis(String key, int min, int max) {
        return toDuration(number(key))
                .map(Duration::toMillis)
                .filter(millis -> millis >= min && millis <= max)
                .orElseThrow(() -> wrong(key, "a duration with its unit, from " + min + "ms to " + max + "ms"))
                .intValue();
    }

    /**
     * Stricter than HOCON, which silently caps a very long duration, and reads a bare number as milliseconds though its
     * writer may have meant seconds.
     */
    public static Optional<Duration> toDuration(String text) {
        try {
            return Optional.of(ConfigFactory.parseMap(Map.of("value", text.toLowerCase(Locale.ROOT)))
                            .getDuration("value"))
                    .filter(length -> length.isZero() || Character.isLetter(text.charAt(text.length() - 1)))
                    .filter(length -> !length.isNegative() && length.toNanos() < Long.MAX_VALUE);
        } catch (ConfigException malformed) {
            return Optional.empty();
        }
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

    public InetAddress address(String key) {
        String host = text(key).strip();
        if (host.isEmpty()) {
            throw wrong(key, "an IP address or a host name");
        }
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw wrong(key, "an IP address, or a name that resolves");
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

    public static String plain(double number) {
        return BigDecimal.valueOf(number)
                .setScale(2, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }
}
