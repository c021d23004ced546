package dev.plesio.server.maps.input;

import java.util.regex.Pattern;

/** Makes text from a map file safe to show in a terminal or a log. */
public final class Printable {
    private static final int QUOTED_CHARS = 200;
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Printable() {}

    /** Writes control characters, line breaks and changes of direction as escapes. */
    public static String escape(String text) {
        return UNSAFE.matcher(text).replaceAll(found -> "\\\\u%04x".formatted(text.codePointAt(found.start())));
    }

    /** The text in quotes, escaped, and cut short if it would swamp a message. */
    public static String quote(String text) {
        return '"' + escape(text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text) + '"';
    }
}
