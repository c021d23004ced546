package dev.plesio.server.maps.input;

import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.tiled.Element;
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

    private static final class OutOfSteps extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final Element source;
    private final MapLimits limits;
    private final Pattern pattern;
    private final long stepsPerRead;

    public NamePattern(Element source, MapLimits limits) throws MapException {
        this.source = source;
        this.limits = limits;
        String regexp = source.text("regexp");
        try {
            pattern = Pattern.compile(regexp);
        } catch (PatternSyntaxException problem) {
            throw new MapException(
                    source.where(),
                    "the regexp " + Printable.quote(regexp) + " is not valid: " + problem.getDescription(),
                    problem);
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

    /** The two numbers in a file's name, or none if it does not match. */
    public double[] numbersIn(String name) throws MapException {
        try {
            spend(name.length() + 1);
            Matcher matcher = pattern.matcher(new Counted(name));
            if (!matcher.find()) {
                return new double[0];
            }
            String what = "a coordinate in the name " + Printable.quote(name);
            return new double[] {
                source.parseNumber(what, String.valueOf(matcher.group(1))),
                source.parseNumber(what, String.valueOf(matcher.group(2)))
            };
        } catch (OutOfSteps | StackOverflowError tooHard) {
            throw source.refuse("the regexp " + Printable.quote(pattern.pattern())
                    + " takes too long to match; simplify it, or list the maps");
        }
    }

    private void spend(int reads) {
        if (!limits.admitsMatchSteps(reads * stepsPerRead)) {
            throw new OutOfSteps();
        }
    }

    private final class Counted implements CharSequence {
        private final String text;

        Counted(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            spend(1);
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
