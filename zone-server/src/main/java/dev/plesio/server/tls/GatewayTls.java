package dev.plesio.server.tls;

import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** The certificate and key of the game port. */
public final class GatewayTls {
    /** Some game engines have no TLS 1.3 yet. */
    private static final String[] PROTOCOLS = {"TLSv1.3", "TLSv1.2"};

    private final Renewable<SSLContext> context;

    public GatewayTls(Path certificate, Path key) throws KeyFileException {
        this.context = new Renewable<>(List.of(certificate, key), files -> contextOf(files.get(0), files.get(1)));
    }

    /** An engine for one client. This never blocks. */
    public SSLEngine newEngine() {
        SSLEngine engine = context.current().createSSLEngine();
        engine.setUseClientMode(false);
        engine.setEnabledProtocols(PROTOCOLS);
        return engine;
    }

    /** Reads the files. If they have changed, later clients see the new certificate. */
    public void renew() {
        context.renew();
    }

    private static SSLContext contextOf(KeyFile certificate, KeyFile key) throws KeyFileException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(Identity.read(certificate, key, Instant.now()), null, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new KeyFileException(certificate.path(), "cannot be used: " + e.getMessage(), e);
        }
    }
}
