package dev.plesio.server.maps.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The characters of one file, whatever its encoding, counted against the limits as they are read. */
public final class SourceText extends Reader {
    public enum Syntax {
        XML,
        JSON,
        PLAIN
    }

    /** Parsers hold a whole value in memory before they hand it over, so its length is capped beneath them. */
    public static final int MAX_VALUE_CHARS = 8 << 20;

    private static final int HEAD_BYTES = 4096;
    private static final Pattern DECLARED_ENCODING =
            Pattern.compile("<\\?xml[^>]*encoding\\s*=\\s*[\"']([A-Za-z][\\w.-]*)");

    private final Path file;
    private final MapLimits limits;
    private final Syntax syntax;
    private final Reader characters;
    private long valueChars;

    public SourceText(Path file, InputStream source, MapLimits limits) throws IOException {
        this.file = file;
        this.limits = limits;
        InputStream bytes = new BufferedInputStream(source);
        bytes.mark(HEAD_BYTES);
        byte[] head = bytes.readNBytes(HEAD_BYTES);
        bytes.reset();
        Charset charset = charsetOf(new String(head, ISO_8859_1));
        String start = new String(head, charset);
        if (charset.equals(UTF_8) && start.startsWith("\uFEFF")) {
            bytes.skipNBytes(3);
            start = start.substring(1);
        }
        start = start.stripLeading();
        this.syntax = start.startsWith("<") ? Syntax.XML : start.startsWith("{") ? Syntax.JSON : Syntax.PLAIN;
        this.characters = new InputStreamReader(bytes, charset);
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

    /** The cause of a failure in words, without the path that the JDK gives in its place. */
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

    /** Tells that the parser has handed over all that it had gathered. */
    public void endValue() {
        valueChars = 0;
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        int count = characters.read(into, offset, length);
        valueChars += Math.max(count, 0);
        if (!limits.admitsBytes(Math.max(count, 0))) {
            throw tooLarge();
        }
        if (valueChars > MAX_VALUE_CHARS) {
            throw new IOException("one value is over " + (MAX_VALUE_CHARS >> 20)
                    + " MB long; if it is a tile layer, save it compressed, or as CSV");
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        characters.close();
    }

    private static IOException tooLarge() {
        return new IOException("a map with its tilesets and templates may take " + (MapLimits.MAX_BYTES >> 20)
                + " MB; choose a compressed tile layer format in Tiled's map properties");
    }

    private static Charset charsetOf(String head) {
        if (head.startsWith("\u00FF\u00FE") || head.startsWith("\u00FE\u00FF")) {
            return UTF_16;
        }
        Matcher declared = DECLARED_ENCODING.matcher(head);
        if (!declared.lookingAt() || !Charset.isSupported(declared.group(1))) {
            return UTF_8;
        }
        // Editors convert a file and leave its declaration, so one that could not have been read as it says is wrong.
        Charset charset = Charset.forName(declared.group(1));
        return new String(head.getBytes(ISO_8859_1), charset).startsWith("<?xml") ? charset : UTF_8;
    }
}
