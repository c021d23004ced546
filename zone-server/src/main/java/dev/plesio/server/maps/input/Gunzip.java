package dev.plesio.server.maps.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/**
 * A gzip stream with a recursion limit. The JDK's stream calls itself once for each empty member of a gzip file, so a
 * long run of them would overflow the stack.
 */
public final class Gunzip extends GZIPInputStream {
    private static final int MAX_DEPTH = 16;

    private int depth;

    public Gunzip(InputStream packed) throws IOException {
        super(packed);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (++depth > MAX_DEPTH) {
            throw new IOException("a run of empty gzip members");
        }
        int count = super.read(into, offset, length);
        depth--;
        return count;
    }
}
