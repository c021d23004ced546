package dev.plesio.server.login;

import dev.plesio.server.core.session.Limits;
import dev.plesio.server.core.session.login.Credentials;
import dev.plesio.server.core.session.login.Names;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The claims that a login token must have.
 *
 * @param issuer the required issuer, or empty for any
 * @param clientIds the OAuth clients whose tokens need no audience
 */
public record Claims(String audience, String issuer, List<String> clientIds) {
    /** How far the account service's clock may be from this node's. */
    private static final int SKEW_S = 30;

    public static final String SUBJECT_RULE = Names.rule(Limits.SUBJECT_CHARACTERS);

    /**
     * The year 5138 in seconds, but 1973 in milliseconds. A token with an expiry in milliseconds would never expire.
     */
    private static final double NOT_SECONDS = 1e11;

    public static boolean isSubject(String account) {
        return Names.isName(account, Limits.SUBJECT_CHARACTERS);
    }

    /** Checks the claims of a token whose signature is valid. */
    Credentials.Finding check(Map<String, Object> claims, Instant now) {
        if (!(claims.get("exp") instanceof Number expiry) || expiry.doubleValue() > NOT_SECONDS) {
            return new Credentials.Invalid("the token needs an expiry (exp), in seconds since 1970");
        }
        if (now.getEpochSecond() - SKEW_S >= expiry.doubleValue()) {
            return new Credentials.Invalid("the token has expired");
        }
        if (!(claims.getOrDefault("nbf", 0) instanceof Number start)
                || now.getEpochSecond() + SKEW_S < start.doubleValue()) {
            return new Credentials.Invalid("the token is not valid yet (nbf)");
        }
        Object meantFor = claims.get("aud");
        if (meantFor == null) {
            Object client = claims.getOrDefault("client_id", claims.get("azp"));
            if (!(client instanceof String id && clientIds.contains(id))) {
                return new Credentials.Invalid("the token has no audience (aud), and its client (client_id or azp) is"
                        + " not in this server's login.client-ids");
            }
        } else if (!(meantFor instanceof List<?> several ? several.contains(audience) : audience.equals(meantFor))) {
            return new Credentials.Invalid("the token's audience (aud) is not this server's login.audience");
        }
        if (!issuer.isEmpty() && !issuer.equals(claims.get("iss"))) {
            return new Credentials.Invalid("the token's issuer (iss) is not this server's login.issuer");
        }
        // The standard asks for a string, but many services put a numeric row id here.
        Object subject = claims.get("sub");
        if (!(subject instanceof String || subject instanceof Long) || !isSubject(subject.toString())) {
            return new Credentials.Invalid("the token needs a subject (sub) of " + SUBJECT_RULE);
        }
        return new Credentials.Valid(subject.toString(), withoutNulls(claims));
    }

    private static Map<String, Object> withoutNulls(Map<?, ?> json) {
        Map<String, Object> kept = new LinkedHashMap<>();
        json.forEach((name, value) -> {
            if (value != null) {
                kept.put(name.toString(), valueWithoutNulls(value));
            }
        });
        return Collections.unmodifiableMap(kept);
    }

    private static Object valueWithoutNulls(Object json) {
        if (json instanceof List<?> list) {
            return list.stream()
                    .filter(Objects::nonNull)
                    .map(Claims::valueWithoutNulls)
                    .toList();
        }
        return json instanceof Map<?, ?> map ? withoutNulls(map) : json;
    }
}
