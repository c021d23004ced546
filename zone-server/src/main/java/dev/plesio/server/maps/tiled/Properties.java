package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.input.Limit;
import dev.plesio.server.maps.input.MapLimits;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects the custom properties of an object or a tile, as text. Later ones override earlier ones and class defaults.
 */
final class Properties {
    /** About what an entry takes in memory, besides its text. */
    private static final int ENTRY_CHARS = 100;

    private final TiledContext context;
    private final Element owner;
    private final Map<String, String> values = new LinkedHashMap<>();
    private final Map<String, String> defaults = new LinkedHashMap<>();

    Properties(Element owner, TiledContext context) {
        this.context = context;
        this.owner = owner;
    }

    void add(@Nullable Element properties) {
        collect(properties, "", values, 0);
    }

    void addDefaultsOf(String className) {
        collect(context.project().membersOf(className), "", defaults, 0);
    }

    boolean isEmpty() {
        return values.isEmpty() && defaults.isEmpty();
    }

    Map<String, String> values() {
        defaults.forEach(values::putIfAbsent);
        return values;
    }

    private void collect(@Nullable Element properties, String prefix, Map<String, String> into, int depth) {
        if (properties == null) {
            return;
        }
        if (depth > MapLimits.MAX_DEPTH) {
            throw properties.refuse(
                    "a class contains itself, or classes are nested over " + MapLimits.MAX_DEPTH + " deep");
        }
        for (Element property : properties.children()) {
            // Joining would copy the name, once for each object that inherits it.
            String name = prefix.isEmpty() ? property.text("name") : prefix + property.text("name");
            String value = property.text("value");
            int chars = ENTRY_CHARS
                    + name.length()
                    + value.length()
                    + property.children().size();
            context.limits().spend(Limit.PROPERTY_CHARS, chars, owner);
            Element members = property.child("properties");
            if (members != null || property.text("type").equals("class")) {
                collect(context.project().membersOf(property.text("propertytype")), name + ".", defaults, depth + 1);
                collect(members, name + ".", into, depth + 1);
            } else if (property.has("name") && !property.text("type").equals("list")) {
                into.put(name, value);
            }
        }
    }
}
