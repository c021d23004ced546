package dev.plesio.server.maps.input;

import dev.plesio.protocol.text.TextDecoder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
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
        int count = in.read(head);
        in.reset();
        String start = new String(head, 0, Math.max(count, 0)).stripLeading();
        this.syntax = start.startsWith("<") ? Syntax.XML : start.startsWith("{") ? Syntax.JSON : Syntax.PLAIN;
    }

    public static SourceText open(Path file, MapLimits limits) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException("this is a folder, not a file");
        }
        if (Files.size(file) > MapLimits.MAX_BYTES) {
            throw tooLarge();
        }
        InputStream bytes = Files.newInputStream(file);
        try {
            return new SourceText(file, bytes, limits);
        } catch (IOException problem) {
            bytes.close();
            throw problem;
        }
    }

    /** The cause of a failure, for users. The JDK's own message is often only the path. */
    public static String explain(IOException problem) {
        if (problem instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (problem instanceof AccessDeniedException) {
            return "permission denied";
        }
        String reason = problem instanceof FileSystemException system ? system.getReason() : problem.getMessage();
        return Objects.requireNonNullElse(reason, "input or output failed");
    }

    public Path file() {
        return file;
    }

    public Syntax syntax() {
        return syntax;
    }

    /** Marks that the parser has returned all that it had buffered, which restarts the count for a value. */
    public void endValue() {
        valueChars = 0;
    }

    @Override
    protected void afterRead(int count) throws IOException {
        int chars = Math.max(count, 0);
        valueChars += chars;
        if (!limits.admitsBytes(chars)) {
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
