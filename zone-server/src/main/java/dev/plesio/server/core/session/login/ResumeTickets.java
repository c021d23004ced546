package dev.plesio.server.core.session.login;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.nimbusds.jose.util.JSONObjectUtils;
import dev.plesio.protocol.message.Hmacs;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.tickets.v1.Ticket;
import java.security.MessageDigest;
import java.text.ParseException;
import java.util.Collections;
import java.util.Map;

/** Signs and verifies the tickets with which clients resume. All nodes of a cluster have the same key. Thread-safe. */
final class ResumeTickets {
    private static final ByteString FORMAT = ByteString.copyFrom(new byte[] {2});
    private static final int SIGNATURE_BYTES = 32;

    private static final Authenticator.Refused OTHER_FORMAT =
            new Authenticator.Refused(Farewell.FAREWELL_EXPIRED, "that ticket is from another release of the server");

    private final byte[] key;
    private final ByteString rules;

    /**
     * Nodes with the same fingerprint have the same login rule. Tickets hold only its HMAC, so clients cannot read it.
     */
    ResumeTickets(byte[] secret, String rulesFingerprint) {
        this.key = secret;
        this.rules = sign(ByteString.copyFromUtf8("rules " + rulesFingerprint));
    }

    ByteString issue(LoginGrant grant, PendingLogin pendingLogin) {
        ByteString body = FORMAT.concat(Ticket.newBuilder()
                .setCharacter(grant.character())
                .setCharacterName(grant.name())
                .setLogin(grant.login())
                .setStay(grant.streamId())
                .setAccount(pendingLogin.account())
                .setGuest(pendingLogin.isGuest())
                .setClaims(pendingLogin.claims().isEmpty() ? "" : JSONObjectUtils.toJSONString(pendingLogin.claims()))
                .setClientVersion(pendingLogin.clientVersion())
                .setPayload(pendingLogin.payloadBytes())
                .setRules(rules)
                .build()
                .toByteString());
        return body.concat(sign(body));
    }

    /**
     * Verifies a hello's ticket. If the hello has no client version or payload, those of the original login are used.
     * The grant skips the login rule if the game's code and settings, and the client's version, are as they were.
     */
    Authenticator.Outcome read(Wire.Hello hello, String address) {
        ByteString signed = hello.getResume().getTicket();
        int length = signed.size() - SIGNATURE_BYTES;
        if (length < FORMAT.size()
                || !MessageDigest.isEqual(
                        sign(signed.substring(0, length)).toByteArray(),
                        signed.substring(length).toByteArray())) {
            return new Authenticator.Refused(
                    Farewell.FAREWELL_LOGIN_REFUSED, "this cluster has not issued that ticket");
        }
        try {
            return signed.startsWith(FORMAT)
                    ? admit(Ticket.parseFrom(signed.substring(FORMAT.size(), length)), hello, address)
                    : OTHER_FORMAT;
        } catch (InvalidProtocolBufferException | ParseException e) {
            return OTHER_FORMAT;
        }
    }

    private Authenticator.Admitted admit(Ticket ticket, Wire.Hello hello, String address) throws ParseException {
        Wire.Hello filled = Wire.Hello.newBuilder()
                .setClientVersion(ticket.getClientVersion())
                .setPayload(ticket.getPayload())
                .mergeFrom(hello)
                .build();
        Map<String, Object> claims = ticket.getClaims().isEmpty()
                ? Map.of()
                : Collections.unmodifiableMap(JSONObjectUtils.parse(ticket.getClaims()));
        boolean skipsRule =
                ticket.getRules().equals(rules) && filled.getClientVersion().equals(ticket.getClientVersion());
        return new Authenticator.Admitted(
                new LoginGrant(
                        ticket.getCharacter(),
                        ticket.getCharacterName(),
                        ticket.getLogin(),
                        ticket.getStay(),
                        0,
                        null,
                        skipsRule),
                PendingLogin.of(ticket.getAccount(), ticket.getGuest(), claims, filled, address));
    }

    private ByteString sign(ByteString body) {
        return ByteString.copyFrom(Hmacs.of(key, body.toByteArray()));
    }
}
