package dev.plesio.server.core.session.login;

import com.google.protobuf.ByteString;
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

/** A client whose guest name or token is valid, as the game's login rule sees it. */
public record PendingLogin(
        String account,
        boolean isGuest,
        Map<String, Object> claims,
        String clientVersion,
        ByteString payloadBytes,
        String address,
        List<String> characters,
        boolean isResume)
        implements LoginRequest {
    static PendingLogin of(
            String account, boolean isGuest, Map<String, Object> claims, Wire.Hello hello, String address) {
        return new PendingLogin(
                account,
                isGuest,
                claims,
                hello.getClientVersion(),
                hello.getPayload(),
                address,
                List.of(),
                hello.hasResume());
    }

    /** Formats an IPv4 or IPv6 address. */
    public static String formatAddress(byte[] address) {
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
    public <M extends Message> Optional<M> payload(Class<M> type) {
        return payloadBytes.isEmpty() ? Optional.empty() : Prototypes.parse(type, payloadBytes);
    }

    /** The account's name in the database. The prefix keeps a guest from naming a token's account. */
    String key() {
        return (isGuest ? "guest:" : "token:") + account;
    }

    /** Returns a copy for the account with this {@link #key}, which has these characters. */
    PendingLogin with(String key, List<String> names) {
        String spelling = key.substring(key.indexOf(':') + 1);
        return new PendingLogin(spelling, isGuest, claims, clientVersion, payloadBytes, address, names, isResume);
    }

    /** Leaves out the claims, because a game may log this. */
    @Override
    public String toString() {
        return key() + " from " + address;
    }
}
