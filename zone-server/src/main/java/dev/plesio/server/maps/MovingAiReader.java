package dev.plesio.server.maps;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.server.maps.geometry.TileArea;
import dev.plesio.server.maps.input.Printable;
import dev.plesio.server.maps.input.SourceText;
import java.io.IOException;
import java.io.LineNumberReader;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a Moving AI grid: a header that ends with the line {@code map}, then one character for each tile. */
record MovingAiReader(SourceText text, LineNumberReader lines) {
    private static final String OPEN_GROUND = ".GS";
    private static final String NOTHING_BLOCKS = "nothing blocks in this map: every tile is one of " + OPEN_GROUND;
    private static final Pattern HEADER = Pattern.compile("(type|width|height)\\s+(\\S+)");

    static WorldMap read(SourceText text, MapOptions options) throws IOException {
        MovingAiReader reader = new MovingAiReader(text, new LineNumberReader(text));
        TileArea area = reader.readHeader();
        BitSet blocked = reader.readRows((int) area.width(), (int) area.height());
        Terrain terrain =
                area.toTerrain(blocked, options.tileSizeCm(), text.file().toString());
        return new WorldMap(
                terrain,
                TileLayout.squares(terrain),
                List.of(),
                options.spawnPlaces(),
                blocked.isEmpty() ? List.of(NOTHING_BLOCKS) : List.of(),
                "Moving AI grid",
                area,
                blocked.isEmpty() ? List.of() : List.of(Convention.MOVINGAI));
    }

    private TileArea readHeader() throws IOException {
        String line = nextHeaderLine();
        if (line == null) {
            throw text.refuse(0, "the file is empty");
        }
        if (!HEADER.matcher(line.toLowerCase(Locale.ROOT)).matches()) {
            throw text.refuse(0, "not a map; expected Tiled XML, Tiled JSON or a Moving AI grid");
        }
        int width = -1;
        int height = -1;
        for (; line != null && !line.equalsIgnoreCase("map"); line = nextHeaderLine()) {
            Matcher entry = HEADER.matcher(line.toLowerCase(Locale.ROOT));
            if (!entry.matches()) {
                throw refuse("expected type, height, width or map, but found " + Printable.quote(line));
            }
            switch (entry.group(1)) {
                case "width" -> width = size(entry);
                case "height" -> height = size(entry);
                default -> {}
            }
        }
        if (line == null || width < 0 || height < 0) {
            throw refuse("the header needs the lines \"height N\", \"width N\" and \"map\"");
        }
        TileArea area = new TileArea(0, 0, width, height);
        area.checkSize(text.file().toString());
        return area;
    }

    private int size(Matcher entry) {
        if (!entry.group(2).matches("[0-9]{1,9}")) {
            throw refuse(entry.group(1) + " must be a number of tiles, not " + Printable.quote(entry.group(2)));
        }
        return Integer.parseInt(entry.group(2));
    }

    private BitSet readRows(int width, int height) throws IOException {
        BitSet blocked = new BitSet();
        for (int y = 0; y < height; y++) {
            String row = nextLine(String::isEmpty);
            if (row == null) {
                throw refuse("the file ends after " + y + " rows, but the header says height " + height);
            }
            if (row.length() < width || row.stripTrailing().length() > width) {
                throw refuse("this row has " + row.length() + " tiles, but the header says width " + width);
            }
            for (int x = 0; x < width; x++) {
                blocked.set(y * width + x, OPEN_GROUND.indexOf(row.charAt(x)) < 0);
            }
        }
        if (nextLine(String::isBlank) != null) {
            throw refuse("there are more rows than the header's height " + height);
        }
        return blocked;
    }

    private @Nullable String nextHeaderLine() throws IOException {
        String line = nextLine(String::isBlank);
        return line == null ? null : line.strip();
    }

    private @Nullable String nextLine(Predicate<String> skipped) throws IOException {
        String line;
        do {
            text.endValue();
            line = lines.readLine();
        } while (line != null && skipped.test(line));
        return line;
    }

    private MapException refuse(String problem) {
        return text.refuse(lines.getLineNumber(), problem);
    }
}
