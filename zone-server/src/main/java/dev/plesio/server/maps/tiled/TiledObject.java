package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.geometry.Outline;
import dev.plesio.server.maps.geometry.Projection;
import dev.plesio.server.maps.geometry.TileImage;
import dev.plesio.server.maps.input.Limit;
import dev.plesio.server.maps.input.MapLimits;
import java.awt.geom.AffineTransform;
import java.util.List;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/**
 * An object of a map or of a tile. It inherits from its template whatever it does not set itself.
 *
 * @param inherited the object in the template, or {@code element} again if there is no template
 */
record TiledObject(
        Element element, Element inherited, @Nullable Element template) {
    private static final String[] SHAPES = {"ellipse", "capsule", "polygon", "polyline", "point", "text"};

    static TiledObject of(Element object, TiledContext context) {
        if (!object.has("template")) {
            return new TiledObject(object, object, null);
        }
        Element template = context.files().follow(object, "template", "template");
        Element inherited = template.child("object");
        if (inherited == null) {
            throw template.refuse("this template has no object");
        }
        // Every use searches the template again.
        context.limits()
                .spend(
                        Limit.VALUES,
                        (template.children().size() + inherited.children().size()) / 16,
                        object);
        return new TiledObject(object, inherited, template);
    }

    String name() {
        return sourceOf("name").text("name");
    }

    String className() {
        return element.className().isEmpty() ? inherited.className() : element.className();
    }

    double number(String name, double absent) {
        return sourceOf(name).number(name, absent);
    }

    /** The global id of the tile that the object shows, or 0. */
    int gid() {
        return flaggedGid() & Tilesets.ID_BITS;
    }

    /** The global id, including the bits that flip the tile. */
    private int flaggedGid() {
        return (int) (long) number("gid", 0);
    }

    /** Text and points are annotations, and never block. */
    boolean canBlock() {
        Element shape = shape();
        return shape == null || !(shape.tag().equals("text") || shape.tag().equals("point"));
    }

    /** The map or template whose tilesets the global id refers to. */
    Element gidOwner(Element map) {
        return element.has("gid") || template == null ? map : template;
    }

    /** The shape in pixels from the object's position, before rotation. */
    Outline outline(MapLimits limits) {
        Element shape = shape();
        double width = number("width", 0);
        double height = number("height", 0);
        if (shape == null || shape.tag().equals("text")) {
            return Outline.rectangle(0, 0, width, height);
        }
        return switch (shape.tag()) {
            case "ellipse" -> new Outline.Ellipse(width / 2, height / 2, width / 2, 0, 0, height / 2);
            case "capsule" -> {
                Outline capsule = Outline.capsule(width, height);
                limits.spend(Limit.POINTS, capsule.edges(), element);
                yield capsule;
            }
            case "polygon" -> new Outline.Polygon(points(shape, limits), true);
            case "polyline" -> new Outline.Polygon(points(shape, limits), false);
            default -> new Outline.Polygon(new double[] {0, 0}, false);
        };
    }

    /** The transform into the map's pixels from those of the object's shape, or of its image if it shows a tile. */
    AffineTransform placement(TileImage image, Projection projection) {
        AffineTransform placement = projection.objectPlacement(number("x", 0), number("y", 0), number("rotation", 0));
        // Tiled projects a shape onto an isometric grid, but draws an image upright.
        placement.concatenate(
                gid() == 0
                        ? projection.toScreen()
                        : image.asObject(flaggedGid(), number("width", 0), number("height", 0), projection));
        return placement;
    }

    /** Adds its template's custom properties, and then its own. */
    void addPropertiesTo(Properties properties) {
        if (template != null) {
            properties.add(inherited.child("properties"));
        }
        properties.add(element.child("properties"));
    }

    private @Nullable Element shape() {
        for (Element object : List.of(element, inherited)) {
            for (String tag : SHAPES) {
                Element shape = object.child(tag);
                if (shape != null) {
                    return shape;
                }
            }
        }
        return null;
    }

    private Element sourceOf(String attribute) {
        return element.has(attribute) ? element : inherited;
    }

    private double[] points(Element shape, MapLimits limits) {
        StringTokenizer numbers = new StringTokenizer(shape.text("points"), ", \t\r\n");
        int count = numbers.countTokens();
        if (count % 2 != 0) {
            throw shape.refuse("points must be pairs, as in \"0,0 16,0 16,16\"");
        }
        // A template's text is parsed again for each object that uses it, so padding counts as well.
        limits.spend(Limit.POINTS, Math.max(count / 2, shape.text("points").length() / 64), element);
        double[] points = new double[Math.max(count, 2)];
        for (int i = 0; i < count; i++) {
            points[i] = shape.parseNumber("a point", numbers.nextToken());
        }
        return points;
    }
}
