package dev.plesio.cli.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * A file in {@code compatibility/} that lists what scripts may rely on, one item per line. Additions pass the check.
 */
public final class Baseline {
    static final Path FOLDER = Path.of(System.getProperty("plesio.root"), "compatibility");
    static final boolean RECORDS = Boolean.getBoolean("plesio.record");

    /** The keys inside these depend on the game or on the run, so they are not recorded. */
    private static final Set<String> OPEN_ENDED =
            Set.of("counters", "refusals", "state", "body", "reply", "properties");

    private static final String NULL = " null";

    private Baseline() {}

    /** Checks a command's {@code --json} output against its baseline. */
    public static void checkKeys(String command, JsonNode... outputs) throws IOException {
        Set<String> keys = new TreeSet<>();
        for (JsonNode output : outputs) {
            keys.addAll(keysOf("", output));
        }
        check(fileOf(command), keys);
    }

    static String fileOf(String command) {
        return "json/" + command.replace(' ', '-') + ".txt";
    }

    static void check(String file, Collection<String> lines) throws IOException {
        if (RECORDS) {
            Files.write(FOLDER.resolve(file), new TreeSet<>(lines));
        }
        List<String> recorded = Files.readAllLines(FOLDER.resolve(file));

        assertThat(recorded).isNotEmpty();
        assertThat(lost(recorded, lines))
                .as("gone or changed since compatibility/%s was recorded", file)
                .isEmpty();
    }

    /** Any key may be null, as a figure without samples is, and one that was null may be anything. */
    static List<String> lost(List<String> recorded, Collection<String> lines) {
        return recorded.stream()
                .filter(line -> {
                    String key = line.substring(0, Math.max(0, line.lastIndexOf(' ')));
                    return line.endsWith(NULL)
                            ? lines.stream().noneMatch(other -> other.startsWith(key + " "))
                            : !lines.contains(line) && !lines.contains(key + NULL);
                })
                .toList();
    }

    /** The path and the type of each key, such as {@code .events[].at_s number}, after a prefix. */
    static Set<String> keysOf(String prefix, JsonNode json) {
        Set<String> keys = new TreeSet<>();
        json.properties().forEach(entry -> {
            String path = prefix + "." + entry.getKey();
            keys.add(path + " " + typeOf(entry.getValue()));
            if (!OPEN_ENDED.contains(entry.getKey())) {
                keys.addAll(keysOf(path, entry.getValue()));
            }
        });
        if (json.isArray()) {
            json.forEach(element -> keys.addAll(keysOf(prefix + "[]", element)));
        }
        return keys;
    }

    private static String typeOf(JsonNode value) {
        return value.getNodeType().name().toLowerCase(Locale.ROOT);
    }
}
