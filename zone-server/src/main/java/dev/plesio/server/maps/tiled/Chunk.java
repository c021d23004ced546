package dev.plesio.server.maps.tiled;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.geometry.TileArea;
import dev.plesio.server.maps.input.Gunzip;
import dev.plesio.server.maps.input.Limit;
import dev.plesio.server.maps.input.MapLimits;
import dev.plesio.server.maps.input.Printable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.zip.InflaterInputStream;

/** A rectangle of a tile layer's cells: all of a finite layer, or one piece of an infinite one. */
final class Chunk {
    /** Takes each cell that is not empty, with the bits that flip its tile. */
    interface Visitor {
        void visit(long x, long y, int flaggedGid);
    }

    private static final int BUFFER_BYTES = 4096;
    private static final long MAX_GID = 0xFFFF_FFFFL;

    private final Layer layer;

    /** The element that names the encoding and the compression. */
    private final Element data;

    /** The element that contains the cells: a chunk, or {@code data} in a finite layer. */
    private final Element holder;

    private final TileArea area;
    private long x;
    private long y;

    private Chunk(Layer layer, Element data, Element holder, TileArea area) {
        this.layer = layer;
        this.data = data;
        this.holder = holder;
        this.area = area;
    }

    static List<Chunk> allOf(Layer layer, Element map, MapLimits limits) {
        Element element = layer.element();
        // JSON keeps in the layer itself what XML keeps in its <data>.
        Element data = Objects.requireNonNullElse(element.child("data"), element);
        List<Chunk> chunks = new ArrayList<>();
        for (Element chunk : data.children("chunk")) {
            chunks.add(new Chunk(layer, data, chunk, areaOf(chunk, chunk.integer("x"), chunk.integer("y"), limits)));
        }
        if (chunks.isEmpty() && (data.hasCells() || !map.flag("infinite"))) {
            chunks.add(new Chunk(layer, data, data, areaOf(element.has("width") ? element : map, 0, 0, limits)));
        }
        return chunks;
    }

    private static TileArea areaOf(Element sized, long x, long y, MapLimits limits) {
        long width = sized.integer("width");
        long height = sized.integer("height");
        if (width < 1 || height < 1) {
            throw sized.refuse("width and height must be at least 1, not " + width + " x " + height);
        }
        limits.spend(Limit.CHUNKS, 1, sized);
        limits.spend(Limit.CELLS, (long) ((double) width * (double) height), sized);
        return new TileArea(x, y, x + width, y + height);
    }

    Layer layer() {
        return layer;
    }

    TileArea area() {
        return area;
    }

    /** Decodes the cells as a stream, and stops at the first one too many. */
    void forEachCell(Visitor visitor) {
        x = area.minX();
        y = area.minY();
        CellText cells = holder.cells();
        String encoding = cells.isListed() || cells.isBlank() ? "csv" : data.text("encoding");
        try {
            switch (encoding) {
                case "csv" -> readCsv(cells.open(), visitor);
                case "base64" -> readBase64(cells, visitor);
                default -> throw refuse("the encoding " + Printable.quote(encoding) + " is not csv or base64");
            }
        } catch (EOFException problem) {
            throw refuse("the compressed tile data is cut short; save the map again from Tiled");
        } catch (IOException problem) {
            throw refuse("the tile data is damaged (" + problem.getMessage() + "); save the map again from Tiled");
        }
        if (y < area.endY()) {
            throw refuse("the tile data has " + area.bit(x, y) + " cells, but " + size());
        }
    }

    private void readCsv(InputStream text, Visitor visitor) throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        long gid = -1;
        for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
            for (int i = 0; i < count; i++) {
                char next = (char) buffer[i];
                if (next >= '0' && next <= '9') {
                    gid = Math.max(gid, 0) * 10 + (next - '0');
                    if (gid > MAX_GID) {
                        throw refuse("the tile id at " + x + "," + y + " is over " + MAX_GID);
                    }
                } else if (next != ',' && next > ' ') {
                    throw refuse("the tile id at " + x + "," + y + " has " + Printable.quote(String.valueOf(next))
                            + " where a digit belongs");
                } else if (gid >= 0) {
                    accept((int) gid, visitor);
                    gid = -1;
                }
            }
        }
        if (gid >= 0) {
            accept((int) gid, visitor);
        }
    }

    private void readBase64(CellText cells, Visitor visitor) throws IOException {
        if (!cells.isOnlyBase64()) {
            throw refuse("the tile data has characters that are not base64; save the map again from Tiled");
        }
        try (InputStream bytes = decompress(Base64.getMimeDecoder().wrap(cells.open()))) {
            ByteBuffer buffer;
            do {
                buffer = ByteBuffer.wrap(bytes.readNBytes(BUFFER_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
                while (buffer.remaining() >= Integer.BYTES) {
                    accept(buffer.getInt(), visitor);
                }
            } while (buffer.limit() == BUFFER_BYTES);
            if (buffer.hasRemaining()) {
                throw refuse("the tile data ends within a cell; check its compression, or save the map again");
            }
        }
    }

    private InputStream decompress(InputStream bytes) throws IOException {
        String compression = data.text("compression");
        return switch (compression) {
            case "" -> bytes;
            case "zlib" -> new InflaterInputStream(bytes);
            case "gzip" -> new Gunzip(bytes);
            case "zstd" -> new ZstdInputStreamNoFinalizer(bytes, RecyclingBufferPool.INSTANCE);
            default -> throw refuse("the compression " + Printable.quote(compression) + " is not zlib, gzip or zstd");
        };
    }

    private void accept(int flaggedGid, Visitor visitor) {
        if (y == area.endY()) {
            throw refuse("the tile data has too many cells: " + size());
        }
        if ((flaggedGid & Tilesets.ID_BITS) != 0) {
            visitor.visit(x, y, flaggedGid);
        }
        if (++x == area.endX()) {
            x = area.minX();
            y++;
        }
    }

    private String size() {
        return area.size() + " tiles take " + area.count();
    }

    private MapException refuse(String problem) {
        boolean piece = holder.tag().equals("chunk");
        return layer.element()
                .refuse((piece ? "in the chunk at " + area.minX() + "," + area.minY() + ", " : "") + problem);
    }
}
