package dev.plesio.server.settings.source;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import dev.plesio.game.World;
import dev.plesio.protocol.text.TextDecoder;
import dev.plesio.server.core.rules.definition.MapRegistry;
import dev.plesio.server.settings.LoginSettings;
import dev.plesio.server.settings.MapSettings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.game.GameCode;
import dev.plesio.server.settings.game.GameSettings;
import dev.plesio.server.settings.network.TlsSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the user's settings from a file and from assignments, and refuses unknown keys. Keys are kept without the
 * prefix {@code plesio.}.
 */
public final class SettingSources {

    private final Set<String> known = new TreeSet<>();
    private final Map<String, ConfigValue> given;
    private final GameSettings gameSettings;

    /** It fills {@code given} and {@code gameSettings}. */
    SettingSources(Config defaults, Map<String, ConfigValue> given, GameSettings gameSettings) {
        defaults.entrySet().forEach(entry -> known.add(entry.getKey()));
        this.given = given;
        this.gameSettings = gameSettings;
    }

    /** Returns the file's {@code pekko} section. */
    Config addFile(Path file) {
        Config parsed = SettingsFile.read(file);
        for (Map.Entry<String, ConfigValue> entry : parsed.withoutPath("pekko").entrySet()) {
            String setting = entry.getValue().origin().description() + ": " + entry.getKey();
            if (!normalise(entry.getKey()).startsWith("plesio.")) {
                throw new SettingsException(setting + " is not a setting. In a file, keys start with \"plesio.\"");
            }
            if (TextDecoder.isDamaged(entry.getValue().unwrapped().toString())) {
                throw new SettingsException(setting + " is not in UTF-8. Save the file in that encoding");
            }
            add(ConfigUtil.splitPath(entry.getKey()), entry.getValue(), file);
        }
        return parsed.withOnlyPath("pekko");
    }

    /** The value is taken as text and not as HOCON, so a path or a token needs no quoting. */
    void addAssignment(String assignment) {
        String[] sides = assignment.split("=", 2);
        if (sides.length < 2) {
            throw new SettingsException(
                    "expected KEY=VALUE, such as world.max-speed=8, but got \"" + assignment + "\"");
        }
        add(List.of(sides[0].strip().split("\\.", -1)), ConfigValueFactory.fromAnyRef(sides[1].strip()), null);
    }

    /** The file is null for an assignment. */
    private void add(List<String> spelt, ConfigValue value, @Nullable Path file) {
        List<String> path = startsWith(spelt, "plesio") ? spelt.subList(1, spelt.size()) : spelt;
        String key = normalise(String.join(".", path));
        String place = file == null ? "" : value.origin().description() + ": ";
        if (startsWith(path, GameSettings.SECTION)) {
            gameSettings.add(path.subList(1, path.size()), value, place);
        } else if (file == null) {
            given.put(known(key, place), value);
        } else if (given.put(known(key, place), resolvePath(file, key, value)) != null) {
            throw new SettingsException(place + key + " is given twice, in two spellings");
        }
    }

    private static boolean startsWith(List<String> path, String section) {
        return path.size() > 1 && normalise(path.get(0)).equals(section);
    }

    private String known(String key, String place) {
        String unknown = place + "there is no setting " + key;
        if (key.startsWith(MapSettings.ADDITIONAL_MAPS)) {
            String name = key.substring(MapSettings.ADDITIONAL_MAPS.length());
            if (name.equals(World.MAIN)) {
                throw new SettingsException(unknown + ". The main map is world.map");
            }
            if (!MapRegistry.isName(name)) {
                throw new SettingsException(unknown + ": " + MapRegistry.NAME_RULE);
            }
        } else if (key.equals("world.maps") || key.equals(GameSettings.SECTION)) {
            throw new SettingsException(place + key + " is a section. Give each value as " + key + ".NAME");
        } else if (!known.contains(key)) {
            throw new SettingsException(unknown + ". " + suggestion(key));
        }
        return key;
    }

    /** Looks for the same letters, then for the same name in another section, then for the same section. */
    private String suggestion(String key) {
        String section = key.substring(0, key.indexOf('.') + 1);
        return Stream.<Predicate<String>>of(
                        other -> letters(other).equals(letters(key)),
                        other -> letters(lastPart(other)).equals(letters(lastPart(key))),
                        other -> !section.isEmpty() && other.startsWith(section))
                .map(isAlike -> known.stream().filter(isAlike).toList())
                .filter(alike -> !alike.isEmpty())
                .findFirst()
                .map(alike -> "Did you mean "
                        + (alike.size() == 1 ? alike.get(0) + "?" : "one of: " + String.join(", ", alike)))
                .orElse("The settings are: " + String.join(", ", known));
    }

    private static boolean isPath(String key, String value) {
        return switch (key) {
            case "world.map", "store.data" -> true;
            case "game" -> GameCode.isJar(value);
            case LoginSettings.PUBLIC_KEYS -> LoginSettings.isPath(value);
            default -> key.startsWith(MapSettings.ADDITIONAL_MAPS) || TlsSettings.isPath(key, value);
        };
    }

    private static String letters(String key) {
        return key.replaceAll("[-. ]", "");
    }

    private static String lastPart(String key) {
        return key.substring(key.lastIndexOf('.') + 1);
    }

    public static String normalise(String key) {
        return key.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** A path in a file is relative to that file. Any other value is returned as it is. */
    private static ConfigValue resolvePath(Path file, String key, ConfigValue path) {
        if (!(path.unwrapped() instanceof String text) || text.isEmpty() || !isPath(key, text)) {
            return path;
        }
        // In "C:\town\new.tmx" each backslash happens to start a valid escape, so the parser does not complain.
        if (text.chars().anyMatch(c -> "\b\f\n\r\t".indexOf(c) >= 0)) {
            throw new SettingsException(path.origin().description() + ": " + SettingsFile.BACKSLASHES);
        }
        return ConfigValueFactory.fromAnyRef(
                file.resolveSibling(SettingValues.toPath(key, text)).toString());
    }
}
