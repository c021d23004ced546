package dev.plesio.server.settings;

import dev.plesio.server.core.session.Limits;
import dev.plesio.server.core.session.login.Credentials;
import dev.plesio.server.login.Claims;
import dev.plesio.server.login.PublicKeys;
import dev.plesio.server.login.Signer;
import dev.plesio.server.login.Tokens;
import dev.plesio.server.settings.network.NetworkSettings;
import dev.plesio.server.settings.source.SettingValues;
import dev.plesio.server.tls.KeyFileException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the settings under {@code login}, which decide who may log in. No error message here contains a secret. */
public final class LoginSettings {
    public static final String PUBLIC_KEYS = "login.public-keys";

    private static final String HOW_TO_MAKE_A_KEY = "Make one with: openssl rand -base64 48";
    private static final Pattern URL = Pattern.compile("(?i)[a-z]{2,}://.*");

    /** Longer than a run of bots, which may log in again at any time during the run. */
    private static final Duration SIGNER_VALIDITY = Duration.ofDays(7);

    private LoginSettings() {}

    private static boolean acceptsTokens(SettingValues values) {
        return !values.text("login.key").isBlank()
                || !values.list("login.old-keys").isEmpty()
                || !values.text(PUBLIC_KEYS).isEmpty();
    }

    public static boolean isPath(String publicKeys) {
        return !URL.matcher(publicKeys).matches() && !isKeyText(publicKeys);
    }

    private static boolean isKeyText(String text) {
        return text.contains("-----BEGIN") || text.startsWith("{\"");
    }

    public static boolean guests(SettingValues values, boolean whenAuto) {
        return values.text("login.guests").equalsIgnoreCase("auto") ? whenAuto : values.flag("login.guests");
    }

    public static boolean acceptsGuestsOnLoopback(SettingValues values) {
        return guests(values, !acceptsTokens(values))
                && NetworkSettings.exposure(values).isEmpty();
    }

    static Credentials credentials(SettingValues values) {
        Optional<String> exposure = NetworkSettings.exposure(values);
        Claims claims = claims(values);
        if (acceptsTokens(values)) {
            return new Tokens(
                    guests(values, false), sharedKeys(values), publicKeys(values), claims, InstantSource.system());
        }
        if (guests(values, exposure.isEmpty())) {
            return Credentials.GUESTS_ONLY;
        }
        String tokens = "Set login.key (or PLESIO_LOGIN_KEY) or login.public-keys to take signed tokens";
        throw new SettingsException(
                guests(values, true)
                        ? exposure.orElseThrow() + ", so say who may log in. " + tokens
                                + ", or login.guests = true to let anyone play under any name"
                        : "login.guests is false and there is no key, so nobody could log in. " + tokens);
    }

    /** Only a warning, since a proxy or tunnel that this node does not know of may encrypt the connection. */
    static void warnOfOpenTokens(SettingValues values, NetworkSettings network, Consumer<String> warnings) {
        if (acceptsTokens(values)
                && !network.encrypted()
                && network.proxies().trusted().isEmpty()
                && NetworkSettings.exposure(values).isPresent()) {
            warnings.accept(
                    "login tokens reach the gateway unencrypted. Set gateway.tls.certificate and gateway.tls.key,"
                            + " or gateway.trusted-proxies if a load balancer ends TLS");
        }
    }

    /** A thread-safe function that signs a token for an account, or empty without {@code login.key}. */
    public static Optional<UnaryOperator<String>> signer(SettingValues values) {
        return key(values)
                .map(key -> new Signer(key, claims(values)))
                .map(signer -> account -> signer.sign(account, Instant.now().plus(SIGNER_VALIDITY), Map.of()));
    }

    /** Signs one token that a node with these settings would accept. */
    public static String sign(SettingValues values, String account, Instant expiry, Map<String, Object> claims) {
        String missing = "there is no key to sign with. Set login.key or PLESIO_LOGIN_KEY as on the server. ";
        String key = key(values).orElseThrow(() -> new SettingsException(missing + HOW_TO_MAKE_A_KEY));
        if (!Claims.isSubject(account)) {
            throw new SettingsException("an account has " + Claims.SUBJECT_RULE);
        }
        String token = new Signer(key, claims(values)).sign(account, expiry, claims);
        if (token.length() > Limits.TOKEN_BYTES) {
            throw new SettingsException("the token would have " + token.length() + " bytes, and a server takes at most "
                    + Limits.TOKEN_BYTES);
        }
        return token;
    }

    private static Claims claims(SettingValues values) {
        if (values.text("login.audience").isBlank()) {
            throw values.wrong("login.audience", "the aud of the tokens, such as plesio");
        }
        List<String> clientIds = values.list("login.client-ids");
        if (clientIds.stream().anyMatch(String::isBlank)) {
            throw values.wrong("login.client-ids", "a list of the ids of OAuth clients, none of them empty");
        }
        return new Claims(values.text("login.audience"), values.text("login.issuer"), clientIds);
    }

    /** Strips the line break that a secret often has when it was read from a file into the environment. */
    private static Optional<String> key(SettingValues values) {
        String key = values.text("login.key").strip();
        return key.isEmpty() ? Optional.empty() : Optional.of(requireLongEnough("login.key", key));
    }

    private static List<String> sharedKeys(SettingValues values) {
        List<String> keys = new ArrayList<>(key(values).stream().toList());
        for (String old : values.list("login.old-keys")) {
            keys.add(requireLongEnough("each of login.old-keys", old.strip()));
        }
        return keys;
    }

    private static String requireLongEnough(String name, String key) {
        int bytes = key.getBytes(StandardCharsets.UTF_8).length;
        if (bytes < Tokens.MIN_KEY_BYTES) {
            throw new SettingsException(name + " must be at least " + Tokens.MIN_KEY_BYTES + " bytes long, but has "
                    + bytes + ". " + HOW_TO_MAKE_A_KEY);
        }
        if (!isPath(key)) {
            throw new SettingsException(name + " must be a shared secret. Public keys go in " + PUBLIC_KEYS);
        }
        return key;
    }

    private static @Nullable PublicKeys publicKeys(SettingValues values) {
        String place = values.text(PUBLIC_KEYS);
        if (place.isEmpty()) {
            return null;
        }
        String expected = PUBLIC_KEYS + " must be the path of a JWKS or PEM file, or the https:// URL of a JWKS";
        if (isKeyText(place)) {
            throw new SettingsException(expected + ", and not the keys themselves");
        }
        try {
            if (isPath(place)) {
                return PublicKeys.in(values.path(PUBLIC_KEYS));
            }
            URI url = SettingValues.toUrl(place, "https").orElseThrow(() -> new SettingsException(expected));
            return PublicKeys.at(url.toURL());
        } catch (KeyFileException e) {
            throw new SettingsException(PUBLIC_KEYS + ": " + e.getMessage(), e);
        } catch (MalformedURLException e) {
            throw new SettingsException(expected, e);
        }
    }
}
