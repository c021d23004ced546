package dev.plesio.server.maps.level;

import dev.plesio.server.maps.MapException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The limits of one level, and the bytes that its files have used of them. A heap of 1 GB holds any level within them. */
public final class LevelLimits {
    /** Of all its files together. */
    public static final long MAX_BYTES = 256L << 20;

    /** Those that collide. A height map has its own limit. */
    public static final int MAX_TRIANGLES = 4_000_000;

    public static final int MAX_NODES = 100_000;
    public static final int MAX_DEPTH = 256;

    /** The values in a glTF file's JSON. */
    public static final int MAX_JSON_TOKENS = 5_000_000;

    /** Along each side of a height map. */
    public static final int MAX_SAMPLES = 8_193;

    /** Along each axis, in metres. */
    public static final int MAX_SIDE_M = 8_200;

    /** From the lowest triangle to the highest, in metres. */
    public static final int MAX_HEIGHT_M = 4_000;

    /** From the origin, in metres. Within it, a 32-bit coordinate is exact to two millimetres. */
    public static final int MAX_REACH_M = 30_000;

    private long bytes;

    /** Counts a file against the limit. */
    void admit(Path file) throws IOException {
        if (!Files.isRegularFile(file) && Files.exists(file)) {
            throw new IOException("this is a folder or a device, not a file");
        }
        bytes += Files.size(file);
        if (bytes > MAX_BYTES) {
            throw new MapException(
                    file.toString(),
                    "a level's files may take " + (MAX_BYTES >> 20)
                            + " MB; export only the meshes that collide, without textures");
        }
    }

    byte[] read(Path file) {
        try {
            admit(file);
            return Files.readAllBytes(file);
        } catch (IOException problem) {
            throw new MapException(file.toString(), problem);
        }
    }
}
