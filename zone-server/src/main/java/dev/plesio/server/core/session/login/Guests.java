package dev.plesio.server.core.session.login;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Players who are known only by the name that they give. */
public final class Guests {
    private Guests() {}

    /** The id of the character that has a guest's own name: 62 bits of its hash, and so the same in every store. */
    public static long idOf(String name) {
        try {
            byte[] hash =
                    MessageDigest.getInstance("SHA-256").digest(("guest:" + name).getBytes(StandardCharsets.UTF_8));
            return ByteBuffer.wrap(hash).getLong() >>> 2;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
