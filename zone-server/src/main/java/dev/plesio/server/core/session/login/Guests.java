package dev.plesio.server.core.session.login;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.bouncycastle.jcajce.provider.digest.SHA256;

/** Derives the character ids of guests, who log in with only a name. */
public final class Guests {
    private Guests() {}

    /**
     * The id of the character that is named like the guest. It is 62 bits of the name's hash, so it is the same in
     * every database.
     */
    public static long idOf(String name) {
        byte[] hash = new SHA256.Digest().digest(("guest:" + name).getBytes(StandardCharsets.UTF_8));
        return ByteBuffer.wrap(hash).getLong() >>> 2;
    }
}
