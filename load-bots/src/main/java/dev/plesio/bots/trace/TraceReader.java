package dev.plesio.bots.trace;

import static dev.plesio.bots.trace.TraceException.quote;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.text.TextDecoder;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * Reads a trace from CSV with the columns t, id, x, y and optionally z. {@code docs/reference/reports.md} has the
 * format.
 */
public final class TraceReader {
    static final int MAX_FILE_BYTES = 64 << 20;
    static final int MAX_LINE_CHARS = 10_000;
    static final int MAX_HEADER_LINE = 100;
    static final int MAX_MOVERS = 10_000;

    /** Rows below the header. Blank ones count, because they take time to read too. */
    static final int MAX_ROWS = 2_000_000;

    /** Admits Unix time in seconds, and refuses it in milliseconds. */
    static final long MAX_TIME_S = 10_000_000_000L;

    private final Path file;
    private final Header header;
    private final Map<Column, Integer> places;
    private final Decimals decimals;
    private final Map<String, Samples> samplesById = new LinkedHashMap<>();
    private double startS = Double.POSITIVE_INFINITY;
    private long line;

    private TraceReader(Path file, Header header) throws TraceException {
        this.file = file;
        this.header = header;
        this.places = header.places(file);
        this.decimals = new Decimals(file, header.separator());
        this.line = header.line() + 1L;
    }

    public static Trace read(Path file) throws TraceException {
        return readRows(file).toTrace();
    }

    private static TraceReader readRows(Path file) throws TraceException {
        String text = TraceText.read(file);
        TraceReader reader = new TraceReader(file, Header.find(file, text));
        reader.addRows(text);
        return reader;
    }

    private void addRows(String text) throws TraceException {
        try (StringReader body = new StringReader(text);
                CSVParser parser = Header.format(header.separator()).parse(body)) {
            body.skip(header.end());
            for (CSVRecord row : parser) {
                if (row.getRecordNumber() > MAX_ROWS) {
                    throw refusal("there are over " + MAX_ROWS + " rows. Use a shorter trace.");
                }
                List<String> cells = Arrays.asList(row.values());
                cells.replaceAll(TraceText::unpad);
                addRow(cells);
                line = header.line() + parser.getCurrentLineNumber() + 1;
            }
        } catch (IOException | UncheckedIOException e) {
            throw refusal("a quote (\") is not closed at the end of its cell. Close it, or remove it.");
        }
    }

    private void addRow(List<String> cells) throws TraceException {
        if (filledWidth(cells) == 0 || cells.equals(header.titles())) {
            return;
        }
        // Unquoted decimal commas push values into the next column, where they would read as good numbers.
        if (cells.size() > header.titles().size() && filledWidth(cells) > filledWidth(header.titles())) {
            throw refusal("the row has " + cells.size() + " cells and the header "
                    + header.titles().size()
                    + ". Name every column, and put quotes round values that contain the separator.");
        }
        double timeS = number(cells, Column.T, MAX_TIME_S);
        long reachM = (long) Terrain.MAX_REACH_M;
        Vec3 position = new Vec3(
                number(cells, Column.X, reachM),
                number(cells, Column.Y, reachM),
                places.containsKey(Column.Z) ? number(cells, Column.Z, reachM) : 0);
        samplesOf(cell(cells, Column.ID)).add(line, timeS, position);
        startS = Math.min(startS, timeS);
    }

    private Samples samplesOf(String id) throws TraceException {
        Samples known = samplesById.get(id);
        if (known != null) {
            return known;
        }
        if (id.chars().anyMatch(Character::isISOControl)) {
            throw refusal("id " + quote(id) + " has a line break or control character. Look for a stray quote.");
        }
        Samples samples = samplesById.computeIfAbsent(id, Samples::new);
        if (samplesById.size() > MAX_MOVERS) {
            throw refusal("id " + quote(id) + " makes over " + MAX_MOVERS + " movers. Split the trace by id.");
        }
        return samples;
    }

    private double number(List<String> cells, Column column, long limit) throws TraceException {
        String cell = cell(cells, column);
        double value = decimals.parse(line, column, cell);
        if (Math.abs(value) > limit) {
            throw refusal(column.title() + " is " + quote(cell) + ", which is over " + limit + " " + column.unit()
                    + " from 0. Check its unit.");
        }
        return value;
    }

    private String cell(List<String> cells, Column column) throws TraceException {
        int place = places.getOrDefault(column, cells.size());
        if (place >= cells.size() || cells.get(place).isEmpty()) {
            String row =
                    quote(String.join(String.valueOf(header.separator()), cells).replace('\t', ' '));
            throw refusal(column.title() + " is missing in " + row + ". Fill it in, or remove the row.");
        }
        // Two ids that differ only in a damaged character would be taken for one mover.
        if (TextDecoder.isDamaged(cells.get(place))) {
            throw refusal("a character is damaged in " + column.title() + " " + quote(cells.get(place))
                    + ". Save the file as UTF-8 (in Excel: CSV UTF-8).");
        }
        return cells.get(place);
    }

    private Trace toTrace() throws TraceException {
        if (samplesById.isEmpty()) {
            throw new TraceException(
                    file, header.line(), "there are no rows below the header. Add one for each sample.");
        }
        decimals.requireUnambiguous();
        List<Mover> movers = new ArrayList<>();
        for (Samples samples : samplesById.values()) {
            movers.add(samples.toMover(file, startS));
        }
        return new Trace(movers);
    }

    private TraceException refusal(String problem) {
        return new TraceException(file, line, problem);
    }

    private static int filledWidth(List<String> cells) {
        int width = cells.size();
        while (width > 0 && cells.get(width - 1).isEmpty()) {
            width--;
        }
        return width;
    }
}
