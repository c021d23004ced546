package dev.plesio.server.maps.tiled;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * A layer's tile data, still encoded. It is decoded later, because JSON gives the encoding and the tilesets after the
 * data, and because decoded cells can take a thousand times the memory.
 */
final class CellText {
    /** Growing block by block never needs room for a second copy. */
    private static final int BLOCK_BYTES = 1 << 16;

    private final List<byte[]> fullBlocks = new ArrayList<>(0);
    private byte[] block = new byte[16];
    private int used;
    private boolean blank = true;
    private boolean listed;
    private boolean onlyBase64 = true;

    void append(char[] text, int start, int length) {
        for (int i = start; i < start + length; i++) {
            append(text[i]);
        }
    }

    /** Adds a cell that the file gives on its own, as an XML element or a JSON number. */
    void appendCell(String gid) {
        listed = true;
        for (int i = 0; i < gid.length(); i++) {
            append(gid.charAt(i));
        }
        append(',');
    }

    boolean isBlank() {
        return blank;
    }

    /** Whether the cells came one by one, and so read as CSV. */
    boolean isListed() {
        return listed;
    }

    /** Whether all characters belong in base64. The JDK's decoder that skips spaces skips anything else too. */
    boolean isOnlyBase64() {
        return onlyBase64;
    }

    InputStream open() {
        List<InputStream> parts = new ArrayList<>();
        fullBlocks.forEach(full -> parts.add(new ByteArrayInputStream(full)));
        parts.add(new ByteArrayInputStream(block, 0, used));
        return new SequenceInputStream(Collections.enumeration(parts));
    }

    private void append(char next) {
        if (next > ' ') {
            blank = false;
            onlyBase64 &= (next < 128 && Character.isLetterOrDigit(next)) || next == '+' || next == '/' || next == '=';
        } else if (blank || (listed && block[Math.max(used - 1, 0)] == ',')) {
            return;
        }
        if (used == BLOCK_BYTES) {
            fullBlocks.add(block);
            block = new byte[BLOCK_BYTES];
            used = 0;
        } else if (used == block.length) {
            block = Arrays.copyOf(block, used * 2);
        }
        block[used++] = (byte) (next < 128 ? next : '?');
    }
}
