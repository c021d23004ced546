package dev.plesio.server.connection;

/** What text from outside must be like before it is stored, logged, or shown to others. */
public final class Names {
    private Names() {}

    /** A {@linkplain #isLine line} that is not blank. */
    public static boolean isName(String text, int maxCharacters) {
        return !text.isBlank() && isLine(text, maxCharacters);
    }

    /** Whether it is short enough, and has no control character and no half of a surrogate pair. */
    public static boolean isLine(String text, int maxCharacters) {
        return text.codePointCount(0, text.length()) <= maxCharacters
                && text.codePoints()
                        .noneMatch(point ->
                                Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE);
    }

    /** What {@link #isName} asks for, in words. */
    public static String rule(int maxCharacters) {
        return "1 to " + maxCharacters + " characters, and no control characters";
    }
}
