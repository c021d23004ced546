package dev.plesio.server.connection;

import com.google.protobuf.ByteString;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.world.Pass;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs and reads the tickets with which clients resume. Every node of a cluster has the same key. Safe for any thread. */
final class Tickets {
    private static final byte FORMAT = 1;
    private static final int HEAD_BYTES = 1 + 3 * Long.BYTES;
    private static final int SEAL_BYTES = 32;
    private static final String ALGORITHM = "HmacSHA256";

    private final SecretKeySpec key;

    Tickets(byte[] secret) {
        this.key = new SecretKeySpec(secret, ALGORITHM);
    }

    ByteString issue(Pass pass) {
        byte[] name = pass.name().getBytes(StandardCharsets.UTF_8);
        byte[] body = ByteBuffer.allocate(HEAD_BYTES + name.length)
                .put(FORMAT)
                .putLong(pass.character())
                .putLong(pass.login())
                .putLong(pass.stay())
                .put(name)
                .array();
        return ByteString.copyFrom(body).concat(ByteString.copyFrom(seal(body)));
    }

    /** Empty if this cluster has not issued it. */
    Optional<Pass> read(Wire.Resume resume) {
        ByteString ticket = resume.getTicket();
        int length = ticket.size() - SEAL_BYTES;
        if (length < HEAD_BYTES
                || ticket.byteAt(0) != FORMAT
                || !MessageDigest.isEqual(
                        seal(ticket.substring(0, length).toByteArray()),
                        ticket.substring(length).toByteArray())) {
            return Optional.empty();
        }
        ByteBuffer head = ticket.substring(1, HEAD_BYTES).asReadOnlyByteBuffer();
        long character = head.getLong();
        long login = head.getLong();
        long stay = head.getLong();
        return Optional.of(
                new Pass(character, ticket.substring(HEAD_BYTES, length).toStringUtf8(), login, stay, 0, null));
    }

    private byte[] seal(byte[] body) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return mac.doFinal(body);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JVM has " + ALGORITHM, e);
        }
    }
}
