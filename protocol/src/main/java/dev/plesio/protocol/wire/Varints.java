package dev.plesio.protocol.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A growing buffer of protobuf varints and raw bytes, for the few fields that are written by hand. */
final class Varints {
    private byte[] bytes;
    private ByteBuffer view;
    private int size;

    Varints(int capacity) {
        bytes = new byte[capacity];
        view = ByteBuffer.wrap(bytes);
    }

    void unsigned(long value) {
        reserve(10);
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            bytes[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[size++] = (byte) rest;
    }

    /** Zigzag, which gives the same bytes for sint32 and sint64. */
    void signed(long value) {
        unsigned((value << 1) ^ (value >> 63));
    }

    void fixed64(long value) {
        reserve(Long.BYTES);
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            bytes[size++] = (byte) (value >>> shift);
        }
    }

    void raw(byte[] more) {
        raw(more, more.length);
    }

    void raw(Varints more) {
        raw(more.bytes, more.size);
    }

    int size() {
        return size;
    }

    void clear() {
        size = 0;
    }

    /** The same object is returned each time, so that a packet allocates nothing. */
    ByteBuffer wrap() {
        return view.clear().limit(size);
    }

    byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    void raw(byte[] more, int length) {
        reserve(length);
        System.arraycopy(more, 0, bytes, size, length);
        size += length;
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * 2));
            view = ByteBuffer.wrap(bytes);
        }
    }
}
