package dev.plesio.server.tls;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.security.PublicKey;
import java.util.Arrays;
import java.util.HexFormat;

/** Puts keys of OpenSSL's older forms into the envelopes that the JDK reads. That takes no parsing of the keys. */
public final class Der {
    private static final int BIT_STRING = 0x03;
    private static final int OCTET_STRING = 0x04;
    private static final int SEQUENCE = 0x30;
    private static final int LONG_LENGTH = 0x80;
    private static final byte[] VERSION_0 = HexFormat.of().parseHex("020100");
    private static final byte[] RSA = HexFormat.of().parseHex("300d06092a864886f70d0101010500");

    private Der() {}

    /** From an {@code RSA PUBLIC KEY} to a {@code PUBLIC KEY}. */
    public static byte[] publicKeyInfo(byte[] rsaKey) {
        return element(SEQUENCE, RSA, element(BIT_STRING, new byte[1], rsaKey));
    }

    /** From an {@code RSA PRIVATE KEY} or {@code EC PRIVATE KEY} to a {@code PRIVATE KEY} of its partner's kind. */
    static byte[] privateKeyInfo(byte[] key, PublicKey partner) {
        byte[] info = partner.getEncoded();
        int start = contentOf(info, 0);
        byte[] algorithm = Arrays.copyOfRange(info, start, contentOf(info, start) + lengthOf(info, start));
        return element(SEQUENCE, VERSION_0, algorithm, element(OCTET_STRING, key));
    }

    private static int contentOf(byte[] der, int element) {
        return element + 2 + (der[element + 1] < 0 ? der[element + 1] & 0x7F : 0);
    }

    private static int lengthOf(byte[] der, int element) {
        return der[element + 1] < 0
                ? new BigInteger(1, der, element + 2, der[element + 1] & 0x7F).intValue()
                : der[element + 1];
    }

    private static byte[] element(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        int lengthBytes = Math.max(1, Integer.BYTES - Integer.numberOfLeadingZeros(length) / Byte.SIZE);
        if (length >= LONG_LENGTH) {
            out.write(LONG_LENGTH | lengthBytes);
        }
        for (int i = lengthBytes - 1; i >= 0; i--) {
            out.write(length >> (i * Byte.SIZE));
        }
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
