package dev.plesio.cli.manual;

import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of a Markdown page that lie between {@code <!-- generated: ARGUMENT -->} and {@code <!-- end -->}. */
final class GeneratedSections {
    private static final Pattern SECTION = Pattern.compile("(?s)(<!-- generated: (.*?) -->\n).*?(<!-- end -->)");

    private GeneratedSections() {}

    /** Replaces the content of each section with what the generator makes of the section's argument. */
    static String fill(String page, UnaryOperator<String> generator) {
        Matcher sections = SECTION.matcher(page);
        if (!sections.find()) {
            throw new AssertionError("the page has no generated section");
        }
        return sections.replaceAll(section -> Matcher.quoteReplacement(
                section.group(1) + "\n" + generator.apply(section.group(2)) + "\n" + section.group(3)));
    }

    static String header(String... titles) {
        return row(titles) + "| --- ".repeat(titles.length) + "|\n";
    }

    static String row(String... cells) {
        StringBuilder row = new StringBuilder();
        for (String cell : cells) {
            row.append(cell.isEmpty() ? "| " : "| " + cell.replace("|", "\\|") + " ");
        }
        return row.append("|\n").toString();
    }
}
