package dev.plesio.server.login;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.MACSigner;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/** Signs tokens with the shared key, as an account service would. */
public final class Signer {
    private static final JWSHeader HEADER =
            new JWSHeader.Builder(JWSAlgorithm.HS256).type(JOSEObjectType.JWT).build();

    private final byte[] key;
    private final Claims claims;

    public Signer(String key, Claims claims) {
        this.key = key.getBytes(StandardCharsets.UTF_8);
        this.claims = claims;
    }

    /** A token for the account. {@code more} holds further claims, as JSON values. */
    public String sign(String account, Instant expiry, Map<String, Object> more) {
        Map<String, Object> json = new LinkedHashMap<>(more);
        json.put("sub", account);
        json.put("aud", claims.audience());
        json.put("exp", expiry.getEpochSecond());
        if (!claims.issuer().isEmpty()) {
            json.put("iss", claims.issuer());
        }
        JWSObject token = new JWSObject(HEADER, new Payload(json));
        try {
            token.sign(new MACSigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException("every JVM has HS256, and the key's length was checked", e);
        }
        return token.serialize();
    }
}
