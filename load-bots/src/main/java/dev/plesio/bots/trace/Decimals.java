package dev.plesio.bots.trace;

import static dev.plesio.bots.trace.TraceException.quote;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the numbers of one file. They must all use the same decimal mark, and it must not be ambiguous. */
final class Decimals {
    /** Narrower than Java's own syntax, which takes NaN, hexadecimal and "5f". */
    private static final Pattern NUMBER = Pattern.compile("[+-]?(?:\\d++[.,]?\\d*+|[.,]\\d++)(?:[eE][+-]?\\d++)?");

    private static final Pattern LIKE_THOUSANDS = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");

    /** Thousands that cannot be mistaken: a different decimal mark follows, or their separator is never one. */
    private static final Pattern GROUPED =
            Pattern.compile("[+-]?[1-9]\\d{0,2}([., '])\\d{3}(?:\\1\\d{3}){0,2}(?!\\1)([.,]\\d++)?");

    private record Marked(long line, String cell, char mark) {}

    private final Matcher plain = NUMBER.matcher("");
    private final Path file;
    private final char usualMark;
    private @Nullable Marked first;
    private boolean markIsDecimal;

    Decimals(Path file, char separator) {
        this.file = file;
        this.usualMark = separator == ';' ? ',' : '.';
    }

    double parse(long line, Column column, String cell) throws TraceException {
        String signed = cell.replace('\u2212', '-');
        boolean isPlain = plain.reset(signed).matches();
        String text = isPlain ? signed : withoutThousands(signed);
        if (!isPlain && !plain.reset(text).matches()) {
            throw new TraceException(
                    file,
                    line,
                    column.title() + " is " + quote(cell)
                            + ". Write a plain number such as 1234.5, with no unit or thousands separator.");
        }
        int markAt = Math.max(text.indexOf('.'), text.indexOf(','));
        if (markAt >= 0) {
            noteMark(new Marked(line, text, text.charAt(markAt)));
        }
        // Adding zero turns -0 into 0, so that equal values compare equal.
        return Double.parseDouble(text.replace(',', '.')) + 0.0;
    }

    /** Call after the last number: any one of them can settle what the mark means. */
    void requireUnambiguous() throws TraceException {
        if (first != null && !markIsDecimal) {
            String whole = first.cell.replace(String.valueOf(first.mark), "");
            throw new TraceException(
                    file,
                    first.line,
                    quote(first.cell) + " could be a decimal or " + whole + ". Write " + first.cell
                            + "0 if it is a decimal, or else remove the thousands separators.");
        }
    }

    private static String withoutThousands(String text) {
        Matcher grouped = GROUPED.matcher(text);
        boolean certain = grouped.matches() && (grouped.group(2) != null || " '".contains(grouped.group(1)));
        return certain ? text.replace(grouped.group(1), "") : text;
    }

    private void noteMark(Marked number) throws TraceException {
        if (first == null) {
            first = number;
        }
        if (number.mark != first.mark) {
            throw new TraceException(
                    file,
                    number.line,
                    quote(number.cell) + " has another mark than " + quote(first.cell) + " on line " + first.line
                            + ". Use one decimal mark throughout, and no thousands separators.");
        }
        markIsDecimal = markIsDecimal
                || number.mark == usualMark
                || !LIKE_THOUSANDS.matcher(number.cell).matches();
    }
}
