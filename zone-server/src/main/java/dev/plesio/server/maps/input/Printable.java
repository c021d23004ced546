package dev.plesio.server.maps.input;

/** Makes text from a map file safe to show in a terminal or a log. */
public final class Printable {
    private static final int QUOTED_CHARS = 200;

    private Printable() {}

    /** Writes control characters, line breaks and changes of direction as escapes. */
    public static String escape(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().forEach(point -> {
            switch (Character.getType(point)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    shown.append(String.format("\\u%04x", point));
                default -> shown.appendCodePoint(point);
            }
        });
        return shown.toString();
    }

    /** The text in quotes, escaped, and cut short if it would swamp a message. */
    public static String quote(String text) {
        return '"' + escape(text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text) + '"';
    }
}
