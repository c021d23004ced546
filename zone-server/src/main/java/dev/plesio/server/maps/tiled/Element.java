package dev.plesio.server.maps.tiled;

import dev.plesio.protocol.text.TextDecoder;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.input.Printable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node of a Tiled file, with the structure and names of the XML format. JSON is parsed into the same tree, so the
 * code that interprets it exists only once.
 */
public final class Element {
    /** Further than any terrain reaches, and near enough that sums and products stay exact enough. */
    static final double MAX_NUMBER = 1e10;

    private static final int MAX_NAME_CHARS = 1024;

    private final Path file;
    private final int line;
    private final Map<String, String> attributes = new HashMap<>(2);
    private final List<Element> children = new ArrayList<>(0);
    private String tag;
    private @Nullable CellText cells;

    public Element(String tag, Path file, int line) {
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

    /** Sets an attribute, unless it has a value already. */
    void put(String name, String value) {
        if (!value.isEmpty()) {
            boolean cut = value.length() > MAX_NAME_CHARS && !name.equals("points") && !name.equals("value");
            attributes.putIfAbsent(name, cut ? value.substring(0, MAX_NAME_CHARS) : value);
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
        String value = attributes.getOrDefault(name, "");
        if (TextDecoder.isDamaged(value)) {
            throw refuse("the " + name + " " + Printable.quote(value)
                    + " has a character that is not UTF-8; retype it, and save the file as UTF-8");
        }
        return value;
    }

    public boolean has(String name) {
        return attributes.containsKey(name);
    }

    /** Tiled 1.9 writes {@code class} where earlier and later versions write {@code type}. */
    String className() {
        return text(has("class") ? "class" : "type");
    }

    boolean flag(String name) {
        return text(name).equals("1") || text(name).equalsIgnoreCase("true");
    }

    public double number(String name, double absent) {
        return has(name) ? parseNumber(name, text(name)) : absent;
    }

    double parseNumber(String what, String value) {
        try {
            double number = value.length() > MAX_NAME_CHARS ? Double.NaN : Double.parseDouble(value);
            if (Math.abs(number) <= MAX_NUMBER) {
                return number;
            }
        } catch (NumberFormatException notANumber) {
            throw refuse(what + " must be a number, not " + Printable.quote(value));
        }
        throw refuse(what + " is out of range: " + Printable.quote(value));
    }

    /** A whole number that must be present. */
    public long integer(String name) {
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
        String name = attributes.get("name");
        return file + ", line " + line + (name == null ? "" : " (" + tag + " " + Printable.quote(name) + ")");
    }

    public MapException refuse(String problem) {
        return new MapException(where(), problem);
    }
}
