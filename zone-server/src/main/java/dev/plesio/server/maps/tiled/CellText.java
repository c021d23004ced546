package dev.plesio.server.maps.tiled;

import java.io.InputStream;
import org.apache.commons.io.output.UnsynchronizedByteArrayOutputStream;

/**
 * A layer's tile data, still encoded. It is decoded later, because JSON gives the encoding and the tilesets after the
 * data, and because decoded cells can take a thousand times the memory.
 */
final class CellText {
    /** This stream grows by adding buffers, and is read in place, so the data is never copied. */
    private final UnsynchronizedByteArrayOutputStream bytes =
            UnsynchronizedByteArrayOutputStream.builder().setBufferSize(16).get();

    private boolean blank = true;
    private boolean listed;
    private boolean onlyBase64 = true;

    void append(String text) {
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i) < 128 ? text.charAt(i) : '?';
            if (next > ' ') {
                blank = false;
                onlyBase64 &= Character.isLetterOrDigit(next) || next == '+' || next == '/' || next == '=';
            }
            bytes.write(next);
        }
    }

    /** Adds a cell that the file gives on its own, as an XML element or a JSON number. */
    void appendCell(String gid) {
        listed = true;
        append(gid);
        append(",");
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
        return bytes.toInputStream();
    }
}
