package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.geometry.Projection;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A tile layer, an object layer or a group.
 *
 * @param projection where it is drawn, with its own offset and those of its enclosing groups
 * @param isCollision whether it, or a group around it, has the name of a collision layer
 */
record Layer(Element element, Projection projection, boolean isCollision) {
    private static final Set<String> TAGS = Set.of("layer", "objectgroup", "group");
    private static final Set<String> COLLISION_KEYS = Set.of("collision", "collisions");

    /** The form in which layer names are compared. */
    static String key(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKC).strip().toLowerCase(Locale.ROOT);
    }

    String name() {
        return element.text("name");
    }

    /** The layers and groups in this one at any depth, in the file's order. */
    List<Layer> descendants(List<String> furtherCollisionLayers) {
        List<Layer> layers = new ArrayList<>();
        for (Element child : element.children()) {
            if (TAGS.contains(child.tag())) {
                String key = key(child.text("name"));
                Layer layer = new Layer(
                        child,
                        projection.moved(child.number("offsetx", 0), child.number("offsety", 0)),
                        isCollision
                                || COLLISION_KEYS.contains(key)
                                || furtherCollisionLayers.stream()
                                        .map(Layer::key)
                                        .anyMatch(key::equals));
                layers.add(layer);
                if (child.tag().equals("group")) {
                    layers.addAll(layer.descendants(furtherCollisionLayers));
                }
            }
        }
        return layers;
    }
}
