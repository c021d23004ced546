package dev.plesio.server.core.session.login;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.nimbusds.jose.util.JSONObjectUtils;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.tickets.v1.Ticket;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.text.ParseException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs and verifies the tickets with which clients resume. All nodes of a cluster have the same key. Thread-safe. */
final class ResumeTickets {
    private static final ByteString FORMAT = ByteString.copyFrom(new byte[] {2});
    private static final int SIGNATURE_BYTES = 32;
    private static final String ALGORITHM = "HmacSHA256";

    /** The result of reading a ticket. */
    sealed interface Reading {}

    /**
     * A ticket that this cluster issued.
     *
     * @param sameVersions whether the game's code and settings, and the client's version, are the same as when it was
     *     issued
     */
    record Valid(LoginGrant grant, PendingLogin pendingLogin, boolean sameVersions) implements Reading {}

    /** Why a ticket cannot be used. */
    enum Invalid implements Reading {
        FORGED,
        /** A different release of the server issued it. */
        OTHER_FORMAT
    }

    private final SecretKeySpec key;
    private final ByteString rules;

    /**
     * Nodes with the same fingerprint have the same login rule. Tickets hold only its HMAC, so clients cannot read it.
     */
    ResumeTickets(byte[] secret, String rulesFingerprint) {
        this.key = new SecretKeySpec(secret, ALGORITHM);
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
     */
    Reading read(Wire.Hello hello, String address) {
        ByteString signed = hello.getResume().getTicket();
        int length = signed.size() - SIGNATURE_BYTES;
        if (length < FORMAT.size()
                || !MessageDigest.isEqual(
                        sign(signed.substring(0, length)).toByteArray(),
                        signed.substring(length).toByteArray())) {
            return Invalid.FORGED;
        }
        if (!signed.startsWith(FORMAT)) {
            return Invalid.OTHER_FORMAT;
        }
        try {
            return valid(Ticket.parseFrom(signed.substring(FORMAT.size(), length)), hello, address);
        } catch (InvalidProtocolBufferException | ParseException e) {
            return Invalid.OTHER_FORMAT;
        }
    }

    private Valid valid(Ticket ticket, Wire.Hello hello, String address) throws ParseException {
        String version = hello.getClientVersion().isEmpty() ? ticket.getClientVersion() : hello.getClientVersion();
        Map<String, Object> claims = ticket.getClaims().isEmpty()
                ? Map.of()
                : Collections.unmodifiableMap(JSONObjectUtils.parse(ticket.getClaims()));
        return new Valid(
                new LoginGrant(
                        ticket.getCharacter(),
                        ticket.getCharacterName(),
                        ticket.getLogin(),
                        ticket.getStay(),
                        0,
                        null,
                        false),
                new PendingLogin(
                        ticket.getAccount(),
                        ticket.getGuest(),
                        claims,
                        version,
                        hello.getPayload().isEmpty() ? ticket.getPayload() : hello.getPayload(),
                        address,
                        List.of(),
                        true),
                ticket.getRules().equals(rules) && version.equals(ticket.getClientVersion()));
    }

    private ByteString sign(ByteString body) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return ByteString.copyFrom(mac.doFinal(body.toByteArray()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JVM has " + ALGORITHM, e);
        }
    }
}
