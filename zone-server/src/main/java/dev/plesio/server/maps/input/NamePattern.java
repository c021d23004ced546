package dev.plesio.server.maps.input;

import dev.plesio.server.maps.tiled.Element;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * The regular expression by which a world file finds its maps. It could backtrack for ever, so matching has a limit in
 * steps. Only the reads of characters can be observed, so each is charged the most work that the expression could do
 * between two reads.
 */
public final class NamePattern {
    private static final Pattern CHOICE = Pattern.compile("[|?*]|\\{([^,}]*)");

    private final Element source;
    private final MapLimits limits;
    private final Pattern pattern;
    private final long stepsPerRead;

    public NamePattern(Element source, MapLimits limits) {
        this.source = source;
        this.limits = limits;
        String regexp = source.text("regexp");
        try {
            pattern = Pattern.compile(regexp);
        } catch (PatternSyntaxException problem) {
            throw source.refuse("the regexp " + Printable.quote(regexp) + " is not valid: " + problem.getDescription());
        }
        if (pattern.matcher("").groupCount() != 2) {
            throw source.refuse("the regexp " + Printable.quote(regexp) + " needs two groups, for x and y");
        }
        double steps = 1 + regexp.length() / 16.0;
        for (Matcher choice = CHOICE.matcher(regexp); choice.find(); ) {
            String count = choice.group(1);
            steps *= count == null ? 2 : 1 + Double.parseDouble("0" + count.replaceAll("\\D", ""));
        }
        stepsPerRead = (long) Math.min(steps, Integer.MAX_VALUE);
    }

    /** The first match in a file's name. Its two groups are x and y. */
    public Optional<MatchResult> find(String name) {
        spend(name.length() + 1);
        try {
            return pattern.matcher(new Counted(name, this)).results().findFirst();
        } catch (StackOverflowError tooHard) {
            throw source.refuse(Limit.MATCH_STEPS.refusal());
        }
    }

    private void spend(int reads) {
        limits.spend(Limit.MATCH_STEPS, reads * stepsPerRead, source);
    }

    private record Counted(String text, NamePattern reader) implements CharSequence {
        @Override
        public char charAt(int index) {
            reader.spend(1);
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
