package dev.plesio.server.login;

import com.nimbusds.jose.JOSEObject;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.PlainObject;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.OctetSequenceKey;
import dev.plesio.server.core.session.Limits;
import dev.plesio.server.core.session.login.Credentials;
import java.nio.charset.StandardCharsets;
import java.text.ParseException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks JSON Web Tokens from the game's account service. No claim is read before the signature is verified. */
public final class Tokens implements Credentials {
    /** The size of HS256's hash. A shorter key is open to guessing by anyone who has one token. */
    public static final int MIN_KEY_BYTES = 32;

    private static final Invalid NOT_A_TOKEN = new Invalid("the token is not a signed JSON Web Token");

    private final boolean guests;
    private final List<JWK> sharedKeys;
    private final @Nullable PublicKeys publicKeys;
    private final Claims claims;
    private final InstantSource clock;

    public Tokens(
            boolean guests,
            List<String> sharedKeys,
            @Nullable PublicKeys publicKeys,
            Claims claims,
            InstantSource clock) {
        this.guests = guests;
        this.sharedKeys = sharedKeys.stream()
                .<JWK>map(key -> new OctetSequenceKey.Builder(key.getBytes(StandardCharsets.UTF_8)).build())
                .toList();
        this.publicKeys = publicKeys;
        this.claims = claims;
        this.clock = clock;
    }

    @Override
    public boolean admitsGuests() {
        return guests;
    }

    @Override
    public Finding check(String token) {
        if (token.getBytes(StandardCharsets.UTF_8).length > Limits.TOKEN_BYTES) {
            return new Invalid("a token has at most " + Limits.TOKEN_BYTES + " bytes");
        }
        JOSEObject parsed;
        try {
            parsed = JOSEObject.parse(token.strip());
        } catch (ParseException | RuntimeException e) {
            // Nimbus throws unchecked exceptions for some malformed headers.
            return NOT_A_TOKEN;
        }
        if (parsed instanceof PlainObject) {
            return new Invalid("the token is not signed");
        }
        try {
            return parsed instanceof JWSObject signed ? check(signed) : NOT_A_TOKEN;
        } catch (KeySourceException e) {
            return new Unverifiable("the account service's keys cannot be fetched just now");
        }
    }

    private Finding check(JWSObject token) throws KeySourceException {
        JWSHeader header = token.getHeader();
        if (header.getCriticalParams() != null || !header.isBase64URLEncodePayload()) {
            return new Invalid("the token asks for an extension (crit) that this server does not have");
        }
        List<JWK> keys = keysOfKind(header).stream()
                .filter(key -> Signatures.isFor(key, header.getAlgorithm()))
                .toList();
        if (keys.isEmpty()) {
            return new Invalid("this server has no key for the token's signature (alg and kid)");
        }
        if (keys.stream().noneMatch(key -> Signatures.verify(key, token))) {
            return new Invalid("the token's signature is wrong");
        }
        Map<String, Object> json = token.getPayload().toJSONObject();
        return json == null ? NOT_A_TOKEN : claims.check(json, clock.instant());
    }

    /** Shared and public keys never mix. Otherwise a public key, which anyone has, could serve as an HMAC secret. */
    private List<JWK> keysOfKind(JWSHeader header) throws KeySourceException {
        if (JWSAlgorithm.Family.HMAC_SHA.contains(header.getAlgorithm())) {
            return sharedKeys;
        }
        return publicKeys != null && JWSAlgorithm.Family.SIGNATURE.contains(header.getAlgorithm())
                ? publicKeys.named(header.getKeyID())
                : List.of();
    }
}
