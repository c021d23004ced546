package dev.plesio.server.login;

import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.Resource;
import com.nimbusds.jose.util.ResourceRetriever;
import dev.plesio.server.tls.KeyFileException;
import dev.plesio.server.tls.Renewable;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The account service's public keys, which may change while the node runs. */
public final class PublicKeys {
    private static final Logger LOG = LoggerFactory.getLogger(PublicKeys.class);

    private static final int TIMEOUT_MS = 3_000;
    private static final int MAX_BYTES = 1 << 20;

    /** How long a key that the service has withdrawn may still be accepted. */
    private static final long FRESH_MS = TimeUnit.MINUTES.toMillis(5);

    /** Nimbus allows two fetches in this time, however many tokens name keys that nobody knows. */
    private static final long FETCH_WINDOW_MS = 10_000;

    /** How long the last fetched keys stay in use while the service is down. */
    private static final long OUTAGE_MS = TimeUnit.HOURS.toMillis(24);

    private interface Source {
        List<JWK> named(@Nullable String id) throws KeySourceException;
    }

    private final Source source;

    private PublicKeys(Source source) {
        this.source = source;
    }

    /** Keys from a JWKS or PEM file, which is checked for changes at each token. */
    public static PublicKeys in(Path file) throws KeyFileException {
        Renewable<List<JWK>> keys = new Renewable<>(List.of(file), files -> PublicKeyFile.read(files.get(0)));
        return new PublicKeys(id -> keys.renew().stream()
                .filter(key -> id == null || key.getKeyID() == null || id.equals(key.getKeyID()))
                .toList());
    }

    /** A JWKS on the web. It is first fetched for the first token, so a node starts while the service is down. */
    public static PublicKeys at(URL url) {
        return at(url, null);
    }

    static PublicKeys at(URL url, @Nullable SSLSocketFactory sockets) {
        ResourceRetriever web = new DefaultResourceRetriever(TIMEOUT_MS, TIMEOUT_MS, MAX_BYTES, true, sockets);
        JWKSource<SecurityContext> keys = JWKSourceBuilder.create(url, address -> fetch(web, address))
                .cache(FRESH_MS, 2L * TIMEOUT_MS)
                // It would start a thread that nothing stops.
                .refreshAheadCache(false)
                .rateLimited(FETCH_WINDOW_MS)
                .outageTolerant(OUTAGE_MS)
                .build();
        return new PublicKeys(id ->
                keys.get(new JWKSelector(new JWKMatcher.Builder().keyID(id).build()), null));
    }

    /** The keys that a token with this {@code kid} may have been signed with. */
    List<JWK> named(@Nullable String id) throws KeySourceException {
        return source.named(id);
    }

    /**
     * Logs a failed fetch. Nimbus hides it while it has cached keys, but the operator must know before those expire.
     */
    private static Resource fetch(ResourceRetriever web, URL url) throws IOException {
        try {
            Resource answer = web.retrieveResource(url);
            JWKSet.parse(answer.getContent());
            return answer;
        } catch (IOException | ParseException e) {
            String cause = e instanceof ParseException ? "the answer is not a JWKS" : e.toString();
            LOG.warn(
                    "Cannot fetch login.public-keys from {}: {}",
                    url.getHost(),
                    cause.replace(url.toString(), url.getPath()));
            throw new IOException(cause, e);
        }
    }
}
