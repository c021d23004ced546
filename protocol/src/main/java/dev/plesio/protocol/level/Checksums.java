package dev.plesio.protocol.level;

/** A 64-bit checksum that depends on the order of its values. It detects accidents, and is no defence against forgery. */
public final class Checksums {
    private Checksums() {}

    public static long add(long sum, long value) {
        long mixed = (sum ^ value) * 0x9E3779B97F4A7C15L;
        return mixed ^ (mixed >>> 29);
    }
}
