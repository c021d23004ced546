package dev.plesio.examples.arena.social;

/** Validates the names that players give to parties and guilds. */
final class GroupNames {
    private static final int MAX_CHARACTERS = 32;

    static final String REQUIREMENTS =
            "a name has at most " + MAX_CHARACTERS + " characters, and no control characters";

    private GroupNames() {}

    static boolean isValid(String name) {
        return name.length() <= MAX_CHARACTERS && name.chars().noneMatch(Character::isISOControl);
    }
}
