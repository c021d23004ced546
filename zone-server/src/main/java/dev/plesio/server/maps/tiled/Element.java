package dev.plesio.server.maps.tiled;

import dev.plesio.protocol.text.TextDecoder;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.input.MapLimits;
import dev.plesio.server.maps.input.Printable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node of a Tiled file, with the structure and names of the XML format. JSON is parsed into the same tree, so the
 * code that interprets it exists only once.
 */
public final class Element {
    /** Further than any terrain reaches, and near enough that sums and products stay exact enough. */
    static final double MAX_NUMBER = 1e10;

    /** The attributes that are used, each mapped to one shared copy of its name. Others are dropped to save memory. */
    private static final Map<String, String> KEPT = Stream.of(
                    "class",
                    "compression",
                    "encoding",
                    "fileName",
                    "fillmode",
                    "firstgid",
                    "gid",
                    "height",
                    "hexsidelength",
                    "id",
                    "imageheight",
                    "imagewidth",
                    "infinite",
                    "multiplierX",
                    "multiplierY",
                    "name",
                    "objectalignment",
                    "offsetX",
                    "offsetY",
                    "offsetx",
                    "offsety",
                    "orientation",
                    "points",
                    "propertytype",
                    "regexp",
                    "rotation",
                    "source",
                    "staggeraxis",
                    "staggerindex",
                    "template",
                    "tileheight",
                    "tilerendersize",
                    "tilewidth",
                    "type",
                    "value",
                    "width",
                    "x",
                    "y")
            .collect(Collectors.toUnmodifiableMap(Function.identity(), Function.identity()));

    private final Path file;
    private final int line;
    private String tag;

    /** Alternating names and values. This takes a third of a HashMap's memory, and is as fast for so few. */
    private final List<String> attributes = new ArrayList<>(0);

    private final List<Element> children = new ArrayList<>(0);
    private @Nullable CellText cells;

    Element(String tag, Path file, int line) {
        this.tag = tag;
        this.file = file;
        this.line = line;
    }

    String tag() {
        return tag;
    }

    /** JSON says what an object is in one of its fields, which may come last. */
    void retag(String newTag) {
        tag = newTag;
    }

    Path file() {
        return file;
    }

    void put(String name, String value) throws MapException {
        String kept = KEPT.get(name);
        if (kept != null && !value.isEmpty() && !has(name)) {
            if (TextDecoder.isDamaged(value)) {
                throw refuse("the " + name + " " + Printable.quote(value)
                        + " has a character that is not UTF-8; retype it, and save the file as UTF-8");
            }
            boolean cut = value.length() > MapLimits.MAX_NAME_CHARS && !name.equals("points") && !name.equals("value");
            attributes.add(kept);
            attributes.add(cut ? value.substring(0, MapLimits.MAX_NAME_CHARS) : value);
        }
    }

    void add(Element child) {
        children.add(child);
    }

    /** The tile data written directly inside this element. */
    CellText cells() {
        if (cells == null) {
            cells = new CellText();
        }
        return cells;
    }

    boolean hasCells() {
        return cells != null && !cells.isBlank();
    }

    /** The attribute's value, or empty if it is absent. */
    public String text(String name) {
        for (int i = 0; i < attributes.size(); i += 2) {
            if (attributes.get(i).equals(name)) {
                return attributes.get(i + 1);
            }
        }
        return "";
    }

    public boolean has(String name) {
        return !text(name).isEmpty();
    }

    /** Tiled 1.9 writes {@code class} where earlier and later versions write {@code type}. */
    String className() {
        return has("class") ? text("class") : text("type");
    }

    boolean flag(String name) {
        return text(name).equals("1") || text(name).equalsIgnoreCase("true");
    }

    public double number(String name, double absent) throws MapException {
        return has(name) ? parseNumber(name, text(name)) : absent;
    }

    public double parseNumber(String what, String value) throws MapException {
        try {
            double number = value.length() > MapLimits.MAX_NAME_CHARS ? Double.NaN : Double.parseDouble(value);
            if (Math.abs(number) <= MAX_NUMBER) {
                return number;
            }
        } catch (NumberFormatException notANumber) {
            throw refuse(what + " must be a number, not " + Printable.quote(value));
        }
        throw refuse(what + " is out of range: " + Printable.quote(value));
    }

    /** A whole number that must be present. */
    public long integer(String name) throws MapException {
        if (!has(name)) {
            throw refuse("this " + tag + " has no " + name);
        }
        double number = number(name, 0);
        if (number != Math.rint(number)) {
            throw refuse(name + " must be a whole number, not " + Printable.quote(text(name)));
        }
        return (long) number;
    }

    List<Element> children() {
        return children;
    }

    List<Element> children(String childTag) {
        return children.stream().filter(child -> child.tag.equals(childTag)).toList();
    }

    public @Nullable Element child(String childTag) {
        for (Element child : children) {
            if (child.tag.equals(childTag)) {
                return child;
            }
        }
        return null;
    }

    public String where() {
        return file + ", line " + line + (has("name") ? " (" + tag + " " + Printable.quote(text("name")) + ")" : "");
    }

    public MapException refuse(String problem) {
        return new MapException(where(), problem);
    }
}
