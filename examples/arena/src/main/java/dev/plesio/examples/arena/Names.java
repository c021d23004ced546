package dev.plesio.examples.arena;

/** What players may call a party or a guild. */
final class Names {
    private static final int MAX_CHARACTERS = 32;

    static final String RULE = "a name has at most " + MAX_CHARACTERS + " characters, and no control characters";

    private Names() {}

    static boolean isFit(String name) {
        return name.length() <= MAX_CHARACTERS && name.chars().noneMatch(Character::isISOControl);
    }
}
