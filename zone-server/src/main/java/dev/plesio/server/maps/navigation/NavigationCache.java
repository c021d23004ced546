package dev.plesio.server.maps.navigation;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;
import org.recast4j.detour.MeshData;
import org.recast4j.detour.io.MeshDataReader;
import org.recast4j.detour.io.MeshDataWriter;

/**
 * The file that keeps one navigation mesh: each tile's length and bytes, and then a CRC of all that. Its name is a
 * checksum of what it was built from. Several nodes may share a folder, since a file appears whole or not at all.
 */
public final class NavigationCache {
    /** Each export of a level makes a new file, so those that were used longest ago are deleted. */
    public static final int MAX_FILES = 64;

    private static final String NAMES = "[0-9a-f]{16}\\.navmesh";

    private final Path folder;
    private final Path file;

    NavigationCache(Path folder, long key) {
        this.folder = folder;
        this.file = folder.resolve("%016x.navmesh".formatted(key));
    }

    /** Null if the file is missing or damaged, which only costs a build. */
    @Nullable
    List<MeshData> read() {
        try {
            ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
            int end = bytes.limit() - Long.BYTES;
            CRC32C crc = new CRC32C();
            crc.update(bytes.array(), 0, Math.max(0, end));
            if (end <= 0 || crc.getValue() != bytes.getLong(end)) {
                return null;
            }
            List<MeshData> tiles = new ArrayList<>();
            for (int at = 0; at < end; at += Integer.BYTES + bytes.getInt(at)) {
                ByteBuffer tile = bytes.slice(at + Integer.BYTES, bytes.getInt(at));
                tiles.add(new MeshDataReader().read(tile, TileBuilder.POLYGON_CORNERS));
            }
            boolean unused = file.toFile().setLastModified(System.currentTimeMillis());
            return tiles;
        } catch (IOException missing) {
            return null;
        }
    }

    void write(List<MeshData> tiles) throws IOException {
        Path partial = Files.createTempFile(Files.createDirectories(folder), "navmesh", ".part");
        try {
            CRC32C crc = new CRC32C();
            try (DataOutputStream out = new DataOutputStream(
                    new CheckedOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)), crc))) {
                for (MeshData tile : tiles) {
                    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                    new MeshDataWriter().write(bytes, tile, ByteOrder.BIG_ENDIAN, false);
                    out.writeInt(bytes.size());
                    bytes.writeTo(out);
                }
                out.writeLong(crc.getValue());
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
        File[] kept =
                Objects.requireNonNullElse(folder.toFile().listFiles((in, name) -> name.matches(NAMES)), new File[0]);
        Arrays.sort(kept, Comparator.comparingLong(File::lastModified).reversed());
        for (int i = MAX_FILES; i < kept.length; i++) {
            Files.deleteIfExists(kept[i].toPath());
        }
    }
}
