package dev.plesio.game;

/** Checks the texts that go into the store. */
final class Texts {
    private Texts() {}

    /** PostgreSQL holds no NUL, and UTF-8 has no form for half a surrogate pair. */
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
