package dev.plesio.bots.trace;

import static dev.plesio.bots.trace.TraceException.quote;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;

/**
 * The line that names the columns. The separator is whichever one splits that line into the required names.
 *
 * @param line its number, from 1
 * @param end the offset of the text that follows it
 * @param titles its cells
 */
record Header(int line, int end, char separator, List<String> titles) {
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?[,;\\s]*");
    private static final Pattern TITLE = Pattern.compile("(?i)#? *(t|id|x|y|z) *(?:[(\\[](.*)[)\\]])?");
    private static final String EXPECTED = "A trace needs a header with the columns t, id, x and y.";

    static Header find(Path file, String text) throws TraceException {
        String separators = ",;\t|";
        Header best = new Header(0, 0, ',', List.of());
        int start = 0;
        for (int line = 1; line <= TraceReader.MAX_HEADER_LINE && start < text.length(); line++) {
            int end = TraceText.endOfLine(text, start);
            String content = text.substring(start, end);
            start = Math.min(end + 1, text.length());
            Matcher declared = SEPARATOR_LINE.matcher(content);
            if (declared.matches() && !declared.group(1).equals("\"")) {
                separators = declared.group(1) + separators;
            }
            for (int i = 0; i < separators.length(); i++) {
                char separator = separators.charAt(i);
                Header header = new Header(line, start, separator, split(content, separator));
                if (header.missing().isEmpty()) {
                    return header;
                }
                best = header.missing().size() < best.missing().size() ? header : best;
            }
        }
        if (best.line == 0) {
            String problem = text.isBlank()
                    ? "the file is empty. "
                    : "there is no header in the first " + TraceReader.MAX_HEADER_LINE + " lines. ";
            throw new TraceException(file, problem + EXPECTED);
        }
        String found = quote(String.join(", ", best.titles));
        throw new TraceException(
                file,
                best.line,
                "the header " + found + " lacks " + String.join(", ", best.missing()) + ". " + EXPECTED);
    }

    /** Where each column is in a row. */
    Map<Column, Integer> places(Path file) throws TraceException {
        Map<Column, Integer> places = new EnumMap<>(Column.class);
        for (Column column : Column.values()) {
            for (int place = 0; place < titles.size(); place++) {
                Matcher title = TITLE.matcher(titles.get(place));
                if (!names(title, column)) {
                    continue;
                }
                if (places.put(column, place) != null) {
                    throw new TraceException(file, line, "two columns are called " + column.title() + ". Rename one.");
                }
                String unit = title.group(2);
                if (unit != null && column != Column.ID && !unit.strip().equalsIgnoreCase(column.unit())) {
                    throw new TraceException(
                            file,
                            line,
                            "the column " + quote(title.group()) + " must be in " + column.unit() + ". Convert it.");
                }
            }
        }
        return places;
    }

    /** Blank lines are kept as rows, so that each row's line number is known. */
    static CSVFormat format(char separator) {
        return CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .setIgnoreEmptyLines(false)
                .get();
    }

    private List<String> missing() {
        return Arrays.stream(Column.values())
                .filter(column -> column != Column.Z)
                .filter(column -> titles.stream().noneMatch(title -> names(TITLE.matcher(title), column)))
                .map(Column::title)
                .toList();
    }

    private static boolean names(Matcher title, Column column) {
        return title.matches() && column.title().equalsIgnoreCase(title.group(1));
    }

    private static List<String> split(String line, char separator) {
        List<String> cells = new ArrayList<>();
        try (CSVParser parser = CSVParser.parse(line, format(separator))) {
            parser.forEach(row -> row.forEach(cell -> cells.add(TraceText.unpad(cell))));
            return cells;
        } catch (IOException | UncheckedIOException e) {
            // A title need not be CSV, and a quoted header is not CSV under the wrong separator.
            return List.of();
        }
    }
}
