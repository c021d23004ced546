package dev.plesio.bots.trace;

import java.nio.file.Path;

/** A trace file cannot be used. The message is for the user: it names the file, the line, the value and the fix. */
public final class TraceException extends Exception {
    private static final long serialVersionUID = 1L;
    private static final int MAX_SHOWN_CHARS = 60;

    TraceException(Path file, String problem) {
        super(file + ": " + problem);
    }

    TraceException(Path file, long line, String problem) {
        super(file + ", line " + line + ": " + problem);
    }

    /** Text from the file, made short and safe to print on a terminal. */
    static String quote(String text) {
        String shown = text.length() > MAX_SHOWN_CHARS ? text.substring(0, MAX_SHOWN_CHARS) + "..." : text;
        return '"' + shown.replaceAll("[\\p{Cc}\\p{Cf}]", "?") + '"';
    }
}
