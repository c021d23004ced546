package dev.plesio.server.core.session.login;

import dev.plesio.protocol.text.Invisibles;
import dev.plesio.server.core.session.Limits;
import java.text.Normalizer;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Validates and normalises names from outside before they are stored, logged or shown to other players. */
public final class Names {
    /** No code point decomposes into more than this many. */
    private static final int MAX_DECOMPOSITION = 4;

    private static final Pattern OUTER_SPACE = Pattern.compile("\\A\\p{Zs}|\\p{Zs}\\z");

    /** Printable ASCII without K, ; and `, to which the Kelvin sign, Greek question mark and Greek varia normalise. */
    private static final Pattern ONE_SPELLING = Pattern.compile("[ -~&&[^K;`]]*");

    private Names() {}

    /** Whether the text is a {@linkplain #isLine line} and is not blank. */
    public static boolean isName(String text, int maxCharacters) {
        return !text.isBlank() && isLine(text, maxCharacters);
    }

    /** Whether the text is short enough, and has no control character or unpaired surrogate. */
    public static boolean isLine(String text, int maxCharacters) {
        return text.codePointCount(0, text.length()) <= maxCharacters
                && text.codePoints()
                        .noneMatch(point ->
                                Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE);
    }

    /** Describes the requirements of {@link #isName}, for an error message. */
    public static String rule(int maxCharacters) {
        return "1 to " + maxCharacters + " characters, and no control characters";
    }

    /**
     * Whether the text is a name, either as it is or once normalised. Long text is not normalised, because that can
     * take quadratic time.
     */
    static boolean spellsName(String text, int maxCharacters) {
        return isName(text, maxCharacters)
                || (isName(text, MAX_DECOMPOSITION * maxCharacters) && isName(normal(text), maxCharacters));
    }

    /**
     * Says why a new account or character may not have this name, in a sentence that begins with {@code what}. Names
     * that are already stored stay valid.
     */
    static Optional<String> flaw(String what, String name, int maxCharacters) {
        if (!isName(name, maxCharacters)) {
            return Optional.of(what + " has " + rule(maxCharacters));
        }
        Matcher invisible = Invisibles.PATTERN.matcher(name);
        if (invisible.find()) {
            return Optional.of("%s may have no invisible or bidirectional character, and this has U+%04X"
                    .formatted(what, name.codePointAt(invisible.start())));
        }
        return OUTER_SPACE.matcher(name).find()
                ? Optional.of(what + " may not begin or end with a space")
                : Optional.empty();
    }

    /** The form in which new names are stored: Unicode NFC. */
    static String normal(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC);
    }

    /** True only if no other text normalises to this name. */
    static boolean hasOneSpelling(String name) {
        return ONE_SPELLING.matcher(name).matches();
    }

    /** Finds the exact name in the list, or else the first name with the same normal form. */
    static Optional<String> find(String name, List<String> names) {
        if (names.contains(name)) {
            return Optional.of(name);
        }
        if (!isLine(name, MAX_DECOMPOSITION * Limits.SUBJECT_CHARACTERS)) {
            return Optional.empty();
        }
        String wanted = normal(name);
        return names.stream().filter(other -> normal(other).equals(wanted)).findFirst();
    }
}
