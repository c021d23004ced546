package dev.plesio.server.maps;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A tile or object layer, with its own offset and those of the groups around it summed, in pixels. */
record Layer(Element element, double offsetX, double offsetY) {
    /** The layers of a map at any depth, in the file's order. */
    static List<Layer> allOf(Element map) throws MapException {
        List<Layer> layers = new ArrayList<>();
        new Layer(map, 0, 0).collect(layers);
        return layers;
    }

    /** The form in which layer names are compared. */
    static String key(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }

    String name() {
        return element.text("name");
    }

    boolean hasTiles() {
        return element.tag().equals("layer");
    }

    private void collect(List<Layer> layers) throws MapException {
        for (Element child : element.children()) {
            switch (child.tag()) {
                case "layer", "objectgroup" -> layers.add(nested(child));
                case "group" -> nested(child).collect(layers);
                default -> {}
            }
        }
    }

    private Layer nested(Element child) throws MapException {
        return new Layer(child, offsetX + child.number("offsetx", 0), offsetY + child.number("offsety", 0));
    }
}
