package dev.plesio.protocol.message;

import com.google.protobuf.ByteString;
import dev.plesio.protocol.v1.Wire;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The keyed hashes of the protocol, all HMAC-SHA256. */
public final class Hmacs {
    public static final int KEY_BYTES = 16;

    private static final String ALGORITHM = "HmacSHA256";

    private static final ThreadLocal<Mac> MACS = ThreadLocal.withInitial(Hmacs::newMac);

    private Hmacs() {}

    /** Loads the platform's cryptography now, so that its first use does not stall a thread during play. */
    public static void prepare() {
        keyed(new byte[KEY_BYTES]).doFinal();
    }

    public static byte[] of(byte[] key, byte[] message) {
        return keyed(key).doFinal(message);
    }

    /** The answer to a cache challenge: the HMAC of a nonce and some cached messages. */
    public static ByteString ofCache(byte[] key, long nonce, List<Wire.Delivery> entries) {
        Mac mac = keyed(key);
        mac.update(ByteBuffer.allocate(Long.BYTES).putLong(nonce).flip());
        for (Wire.Delivery entry : entries) {
            mac.update(ByteBuffer.allocate(3 * Long.BYTES)
                    .putLong(Integer.toUnsignedLong(entry.getRoute()))
                    .putLong(entry.getSender())
                    .putLong(entry.getPayload().size())
                    .flip());
            mac.update(entry.getPayload().asReadOnlyByteBuffer());
        }
        return ByteString.copyFrom(mac.doFinal());
    }

    /** The truncated HMAC, of {@link #KEY_BYTES} bytes, that is appended to a packet between peers. */
    public static byte[] ofPacket(byte[] key, byte[] packet) {
        return Arrays.copyOf(of(key, packet), KEY_BYTES);
    }

    /**
     * The key that two peers share, derived from secrets that only the server has. The argument order does not matter.
     */
    public static byte[] pairKey(byte[] oneSecret, byte[] otherSecret) {
        return Arrays.compare(oneSecret, otherSecret) < 0
                ? ofPacket(oneSecret, otherSecret)
                : ofPacket(otherSecret, oneSecret);
    }

    private static Mac keyed(byte[] key) {
        try {
            Mac mac = MACS.get();
            mac.init(new SecretKeySpec(key, ALGORITHM));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(ALGORITHM + " takes any key", e);
        }
    }

    private static Mac newMac() {
        try {
            return Mac.getInstance(ALGORITHM);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java platform has " + ALGORITHM, e);
        }
    }
}
