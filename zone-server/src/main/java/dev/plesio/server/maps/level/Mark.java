package dev.plesio.server.maps.level;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** What a node's name or properties say about collision. A node without a mark has that of its parent. */
enum Mark {
    NONE,
    COLLIDES,
    PASSABLE;

    /** Godot's import hints, Unreal's prefixes, and the plain words. An exporter may append a number or a mesh's name. */
    private static final Pattern COLLIDING =
            Pattern.compile("(?i)[-_$](conv)?col(only)?([._ ].*|\\d*)$|^U(CX|BX|SP|CP)_|collision|collider");

    private static final Pattern PASSING =
            Pattern.compile("(?i)[-$](place|noimp)([._ ].*|\\d*)$|no[-_ ]?col(lision|lider|\\b|_)");

    /** A hint and a copy's number at the end of a name, as in {@code Door-place.001} or {@code Door (2)}. */
    private static final Pattern SUFFIX =
            Pattern.compile("(?i)(-(place|nocol|(conv)?col(only)?))?([._ ]?\\d+| \\(\\d+\\))?$");

    /** The layers are more names that mark collision, in any letter case. */
    static Mark of(String name, Map<String, String> properties, List<String> layers, Mark parent) {
        for (Map.Entry<String, String> property : properties.entrySet()) {
            if (property.getKey().equalsIgnoreCase("collision")
                    || property.getKey().equalsIgnoreCase("collides")) {
                String value = property.getValue().strip().toLowerCase(Locale.ROOT);
                return List.of("false", "0", "0.0", "no", "none").contains(value) ? PASSABLE : COLLIDES;
            }
        }
        if (PASSING.matcher(name).find()) {
            return PASSABLE;
        }
        boolean listed =
                layers.stream().anyMatch(layer -> layer.equalsIgnoreCase(name) || layer.equalsIgnoreCase(stem(name)));
        return listed || COLLIDING.matcher(name).find() ? COLLIDES : parent;
    }

    /** A name without its hint and its number. */
    static String stem(String name) {
        return SUFFIX.matcher(name).replaceFirst("");
    }
}
