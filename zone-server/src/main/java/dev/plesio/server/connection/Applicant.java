package dev.plesio.server.connection;

import com.google.protobuf.Message;
import dev.plesio.game.LoginRequest;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.v1.Wire;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Someone whose name or token is valid, as the game's login rule sees them. */
record Applicant(
        String account,
        boolean isGuest,
        Map<String, Object> claims,
        Wire.Hello hello,
        String address,
        List<String> characters)
        implements LoginRequest {
    /** An address of four or sixteen bytes, as text. */
    static String write(byte[] address) {
        ByteBuffer bytes = ByteBuffer.wrap(address);
        return address.length == 4
                ? IntStream.range(0, 4)
                        .mapToObj(i -> Integer.toString(address[i] & 0xff))
                        .collect(Collectors.joining("."))
                : IntStream.range(0, address.length / 2)
                        .mapToObj(i -> Integer.toHexString(bytes.getChar(2 * i)))
                        .collect(Collectors.joining(":"));
    }

    @Override
    public String clientVersion() {
        return hello.getClientVersion();
    }

    @Override
    public <M extends Message> Optional<M> payload(Class<M> type) {
        return hello.getPayload().isEmpty() ? Optional.empty() : Prototypes.parse(type, hello.getPayload());
    }

    /** The account's name in the store. No guest can name a token's account. */
    String key() {
        return (isGuest ? "guest:" : "token:") + account;
    }

    Applicant with(List<String> names) {
        return new Applicant(account, isGuest, claims, hello, address, names);
    }

    /** Without the token, since a game may log this. */
    @Override
    public String toString() {
        return key() + " from " + address;
    }
}
