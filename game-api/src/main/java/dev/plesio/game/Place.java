package dev.plesio.game;

import dev.plesio.protocol.terrain.Vec3;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * An object on a map, as the box around it. A point has no width or height.
 *
 * @param type Tiled's class, or empty
 * @param properties Tiled's custom properties, as text
 */
public record Place(
        String name, String type, Vec3 centre, double widthM, double heightM, Map<String, String> properties) {
    public Place {
        properties = Collections.unmodifiableMap(new LinkedHashMap<>(properties));
    }

    /** A box that is on no map. */
    public static Place around(Vec3 centre, double widthM, double heightM) {
        return new Place("", "", centre, widthM, heightM, Map.of());
    }

    /** Whether this is its name or its class, in any letter case. */
    public boolean is(String nameOrClass) {
        return nameOrClass.equalsIgnoreCase(name.strip()) || nameOrClass.equalsIgnoreCase(type.strip());
    }

    /** As seen from above. */
    public boolean contains(Vec3 position) {
        return Math.abs(position.x() - centre.x()) <= widthM / 2 && Math.abs(position.y() - centre.y()) <= heightM / 2;
    }

    /** A property, by its name in any letter case. */
    public Optional<String> property(String key) {
        return Optional.ofNullable(properties.get(key))
                .or(() -> properties.entrySet().stream()
                        .filter(property -> property.getKey().equalsIgnoreCase(key))
                        .map(Map.Entry::getValue)
                        .findFirst());
    }

    /**
     * A property that holds a number.
     *
     * @throws IllegalArgumentException if it holds something else
     */
    public double number(String key, double otherwise) {
        try {
            return property(key).map(Double::parseDouble).orElse(otherwise);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("the property " + key + " of the place " + name + " is not a number", e);
        }
    }
}
