package dev.plesio.protocol.text;

import java.util.regex.Pattern;

/** The characters that are not drawn, and so let one name pass for another. */
public final class Invisibles {
    /**
     * Matches Unicode's format characters (including the bidirectional and zero-width ones), its other default
     * ignorable code points, the line and paragraph separators, and the Braille blank.
     */
    public static final Pattern PATTERN = Pattern.compile("[\\p{Cf}\\p{Zl}\\p{Zp}\\x{34F}\\x{115F}\\x{1160}\\x{17B4}"
            + "\\x{17B5}\\x{180B}-\\x{180F}\\x{2065}\\x{2800}\\x{3164}\\x{FE00}-\\x{FE0F}\\x{FFA0}\\x{FFF0}-\\x{FFF8}"
            + "\\x{E0000}-\\x{E0FFF}]");

    private Invisibles() {}
}
