package dev.plesio.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigResolveOptions;
import com.typesafe.config.ConfigValue;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.source.SettingValues;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Generates the tables of settings from the defaults and comments in {@code reference.conf}. */
final class SettingsTable {
    private static final Config DEFAULTS = ConfigFactory.parseResources("reference.conf")
            .withOnlyPath("plesio")
            .resolve(ConfigResolveOptions.noSystem())
            .getConfig("plesio");

    private static final Pattern QUANTITY = Pattern.compile("\\d+(\\.\\d+)?[a-zA-Z]*");
    private static final Pattern RANGE = Pattern.compile("from (\\S+ to [^,]+),");

    private SettingsTable() {}

    /** Every setting, without the prefix {@code plesio.}. */
    static List<String> keys() {
        return DEFAULTS.root().keySet().stream().flatMap(SettingsTable::keysIn).toList();
    }

    /** The table for some top-level keys, which are separated by spaces. */
    static String of(String sections) {
        return GeneratedSections.header("Key", "Default", "Range", "Meaning")
                + Stream.of(sections.split(" ", -1))
                        .flatMap(SettingsTable::keysIn)
                        .map(SettingsTable::row)
                        .collect(Collectors.joining());
    }

    private static Stream<String> keysIn(String key) {
        if (DEFAULTS.getValue(key) instanceof ConfigObject section && !section.isEmpty()) {
            return section.keySet().stream()
                    .map(child -> key + "." + child)
                    .flatMap(SettingsTable::keysIn)
                    .sorted(Comparator.comparingInt(
                            child -> DEFAULTS.getValue(child).origin().lineNumber()));
        }
        return Stream.of(key);
    }

    private static String row(String key) {
        ConfigValue value = DEFAULTS.getValue(key);
        String meaning = value.origin().comments().stream().map(String::strip).collect(Collectors.joining(" "));
        assertThat(meaning).as("the comment on %s in reference.conf", key).isNotEmpty();
        String text = value instanceof ConfigObject ? "" : SettingValues.asWritten(value);
        return GeneratedSections.row(
                "`" + key + "`",
                text.isEmpty() ? "" : "`" + text + "`",
                QUANTITY.matcher(text).matches() ? rangeOf(key) : "",
                meaning);
    }

    /** Reads the range from the error for a negative value, so that the page shows what a node really enforces. */
    private static String rangeOf(String key) {
        SettingsException error = catchThrowableOfType(
                SettingsException.class,
                () -> Settings.read(null, List.of("world.size=64", "login.key=", "store.url=", key + "=-1")));
        assertThat(error).as("the error for %s=-1", key).hasMessageStartingWith(key + " must be");
        Matcher range = RANGE.matcher(String.valueOf(error.getMessage()));
        assertThat(range.find()).as("a range in: %s", error.getMessage()).isTrue();
        return range.group(1).replace("000ms", "s").replaceFirst("^0ms", "0");
    }
}
