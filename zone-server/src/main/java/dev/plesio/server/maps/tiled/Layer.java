package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.MapException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A tile layer, an object layer or a group.
 *
 * @param offsetX the sum of its own offset and those of its enclosing groups, in screen pixels
 * @param isCollision whether it, or a group around it, has the name of a collision layer
 */
public record Layer(Element element, double offsetX, double offsetY, boolean isCollision) {
    /** The form in which layer names are compared. */
    static String key(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKC).strip().toLowerCase(Locale.ROOT);
    }

    String name() {
        return element.text("name");
    }

    boolean hasTiles() {
        return element.tag().equals("layer");
    }

    /** The layers and groups in this one at any depth, in the file's order. */
    List<Layer> descendants(List<String> furtherCollisionLayers) throws MapException {
        Set<String> collisionKeys = new HashSet<>(Set.of("collision", "collisions"));
        furtherCollisionLayers.forEach(name -> collisionKeys.add(key(name)));
        List<Layer> layers = new ArrayList<>();
        collect(layers, collisionKeys);
        return layers;
    }

    private void collect(List<Layer> layers, Set<String> collisionKeys) throws MapException {
        for (Element child : element.children()) {
            boolean group = child.tag().equals("group");
            if (group || child.tag().equals("layer") || child.tag().equals("objectgroup")) {
                Layer layer = new Layer(
                        child,
                        offsetX + child.number("offsetx", 0),
                        offsetY + child.number("offsety", 0),
                        isCollision || collisionKeys.contains(key(child.text("name"))));
                layers.add(layer);
                if (group) {
                    layer.collect(layers, collisionKeys);
                }
            }
        }
    }
}
