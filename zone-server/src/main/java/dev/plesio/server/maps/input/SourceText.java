package dev.plesio.server.maps.input;

import dev.plesio.protocol.text.TextDecoder;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.tiled.Element;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.io.input.ProxyReader;

/** The characters of one map file, counted against the {@link MapLimits} as they are read. */
public final class SourceText extends ProxyReader {
    public enum Syntax {
        XML,
        JSON,
        PLAIN
    }

    /** Parsers hold a whole value in memory before they return it, so this reader has to limit its length. */
    public static final int MAX_VALUE_CHARS = 8 << 20;

    /** How far to look for the first character that is not white space. */
    private static final int HEAD_CHARS = 4096;

    /** Tiled uses about a hundred element and attribute names. Every name that is met stays in memory. */
    private static final int MAX_NAMES = 1000;

    private final Map<String, String> names = new HashMap<>();
    private final Path file;
    private final MapLimits limits;
    private final Syntax syntax;

    private long valueChars;

    public SourceText(Path file, InputStream source, MapLimits limits) throws IOException {
        super(new BufferedReader(TextDecoder.reader(source)));
        this.file = file;
        this.limits = limits;
        char[] head = new char[HEAD_CHARS];
        in.mark(HEAD_CHARS + 1);
        String start = new String(head, 0, Math.max(in.read(head), 0)).stripLeading();
        in.reset();
        this.syntax = start.startsWith("<") ? Syntax.XML : start.startsWith("{") ? Syntax.JSON : Syntax.PLAIN;
    }

    /** Opens a file that could be a map's, and that is not too large by itself. */
    public static InputStream open(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException("this is a folder, not a file");
        }
        if (Files.size(file) > MapLimits.MAX_BYTES) {
            throw tooLarge();
        }
        return Files.newInputStream(file);
    }

    public Path file() {
        return file;
    }

    public Syntax syntax() {
        return syntax;
    }

    public MapLimits limits() {
        return limits;
    }

    /** Marks that the parser has returned all that it had buffered, which restarts the count for a value. */
    public void endValue() {
        valueChars = 0;
    }

    /** A new element of this file, which counts against the limits. */
    public Element newElement(String tag, int line) {
        Element element = new Element(tag, file, line);
        limits.spend(Limit.ELEMENTS, 1, element);
        limits.spend(Limit.VALUES, 1, element);
        return element;
    }

    /** Counts the name of an element or an attribute, and returns the one copy of it that is kept. */
    public String countName(String name, Element at) {
        String kept = names.computeIfAbsent(name, Function.identity());
        if (names.size() > MAX_NAMES) {
            throw at.refuse("not a Tiled file: it has over " + MAX_NAMES + " kinds of element and attribute");
        }
        return kept;
    }

    /** A refusal at a line of this file, or of the whole file if the line is below 1. */
    public MapException refuse(int line, String problem) {
        return new MapException(file + (line < 1 ? "" : ", line " + line), problem);
    }

    @Override
    protected void afterRead(int count) throws IOException {
        int chars = Math.max(count, 0);
        valueChars += chars;
        if (!limits.admitsChars(chars)) {
            throw tooLarge();
        }
        if (valueChars > MAX_VALUE_CHARS) {
            throw new IOException("one value is over " + (MAX_VALUE_CHARS >> 20)
                    + " MB long; if it is a tile layer, save it compressed, or as CSV");
        }
    }

    private static IOException tooLarge() {
        return new IOException("a map with its tilesets and templates may take " + (MapLimits.MAX_BYTES >> 20)
                + " MB; choose a compressed tile layer format in Tiled's map properties");
    }
}
