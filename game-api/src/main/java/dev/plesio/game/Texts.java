package dev.plesio.game;

/** Validates names, reasons and keys before they reach the database. */
final class Texts {
    private Texts() {}

    /** PostgreSQL cannot store a NUL character, and UTF-8 cannot encode an unpaired surrogate. */
    static String checked(String what, String text, int maxCharacters) {
        if (text.isEmpty() || text.length() > maxCharacters) {
            throw new IllegalArgumentException(what + " has 1 to " + maxCharacters + " characters");
        }
        if (text.codePoints().anyMatch(point -> point == 0 || Character.getType(point) == Character.SURROGATE)) {
            throw new IllegalArgumentException(what + " holds a NUL, or half a surrogate pair");
        }
        return text;
    }
}
