package dev.plesio.server.core.session.login;

import dev.plesio.server.core.session.Limits;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What text from outside must be like before it is stored, logged, or shown to others. */
public final class Names {
    /** No character decomposes into more. */
    private static final int MAX_DECOMPOSITION = 4;

    /**
     * Unicode's format characters, which include the bidirectional and the zero-width ones; its other default ignorable
     * code points; the separators of lines; and the blank of Braille.
     */
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cf}\\p{Zl}\\p{Zp}\\x{34F}\\x{115F}\\x{1160}\\x{17B4}"
            + "\\x{17B5}\\x{180B}-\\x{180F}\\x{2065}\\x{2800}\\x{3164}\\x{FE00}-\\x{FE0F}\\x{FFA0}\\x{FFF0}-\\x{FFF8}"
            + "\\x{E0000}-\\x{E0FFF}]");

    private static final Pattern OUTER_SPACE = Pattern.compile("\\A\\p{Zs}|\\p{Zs}\\z");

    /** The Kelvin sign, the Greek question mark and the Greek varia are spellings of the three that are left out. */
    private static final Pattern ONE_SPELLING = Pattern.compile("[ -~&&[^K;`]]*");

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

    /** Whether it is a name as it is, or in its normal form. Long text is not normalised, which can take quadratic time. */
    static boolean spellsName(String text, int maxCharacters) {
        return isName(text, maxCharacters)
                || (isName(text, MAX_DECOMPOSITION * maxCharacters) && isName(normal(text), maxCharacters));
    }

    /** Why nothing new may have this name, as the rest of a sentence. What is stored under it keeps it. */
    static Optional<String> flaw(String name, int maxCharacters) {
        if (!isName(name, maxCharacters)) {
            return Optional.of("has " + rule(maxCharacters));
        }
        Matcher invisible = INVISIBLE.matcher(name);
        if (invisible.find()) {
            return Optional.of(String.format(
                    Locale.ROOT,
                    "may have no invisible or bidirectional character, and this has U+%04X",
                    name.codePointAt(invisible.start())));
        }
        return OUTER_SPACE.matcher(name).find() ? Optional.of("may not begin or end with a space") : Optional.empty();
    }

    /** The spelling in which new names are stored: Unicode's normal form C. */
    static String normal(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC);
    }

    /** Whether it is plain that no other text is a spelling of it. */
    static boolean hasOneSpelling(String name) {
        return ONE_SPELLING.matcher(name).matches();
    }

    /** This very name if it is among them, or else the first that is another spelling of it. */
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
