package dev.plesio.server.tls;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;

/**
 * Mutual TLS between nodes. Both ends must present a certificate from the cluster's own authority, and the server's
 * must name the host that the client connected to. The files are checked for changes at each new link.
 */
public final class ClusterTls {
    private static final String[] PROTOCOLS = {"TLSv1.3"};

    /** Far more than the largest handshake that the JDK takes. */
    private static final int HANDSHAKE_BYTES = 1 << 18;

    private final Renewable<SSLContext> context;

    /** Reads the files, and checks that they are valid for a node that others reach at {@code host}. */
    public ClusterTls(Path certificate, Path key, Path authority, String host) throws KeyFileException {
        this.context = new Renewable<>(
                List.of(certificate, key, authority),
                files -> contextOf(files.get(0), files.get(1), files.get(2), host));
    }

    public SSLEngine newClientEngine(String host, int port) {
        return client(context.renew(), host, port);
    }

    public SSLEngine newServerEngine() {
        return server(context.renew());
    }

    private static SSLEngine client(SSLContext context, String host, int port) {
        SSLEngine engine = context.createSSLEngine(host, port);
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setProtocols(PROTOCOLS);
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
        return engine;
    }

    private static SSLEngine server(SSLContext context) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(false);
        engine.setEnabledProtocols(PROTOCOLS);
        engine.setNeedClientAuth(true);
        return engine;
    }

    private static SSLContext contextOf(KeyFile certificate, KeyFile key, KeyFile authority, String host)
            throws KeyFileException {
        try {
            KeyStore trusted = Identity.emptyStore();
            for (X509Certificate root : authority.requireCertificates()) {
                trusted.setCertificateEntry("ca-" + trusted.size(), root);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    Identity.read(certificate, key, Instant.now()).keys().getKeyManagers(),
                    trust.getTrustManagers(),
                    null);
            testHandshake(client(context, host, 0), server(context));
            return context;
        } catch (GeneralSecurityException | SSLException e) {
            throw new KeyFileException(
                    certificate.path(),
                    "would be refused by other nodes (" + innermost(e).getMessage() + "). It must be signed by "
                            + authority.path() + ", name " + host
                            + " in its subjectAltName, and allow both serverAuth and clientAuth",
                    e);
        }
    }

    /** Runs a handshake of this node with itself, in memory. A failure between two nodes would show only as silence. */
    private static void testHandshake(SSLEngine client, SSLEngine server) throws SSLException {
        ByteBuffer toServer = ByteBuffer.allocate(HANDSHAKE_BYTES);
        ByteBuffer toClient = ByteBuffer.allocate(HANDSHAKE_BYTES);
        boolean progressed = true;
        while (progressed) {
            progressed = step(client, toClient, toServer);
            progressed |= step(server, toServer, toClient);
        }
        if (!server.getSession().isValid()) {
            throw new SSLException("the handshake did not finish");
        }
    }

    /** Reads a record, and writes one, if there is any. Returns whether the engine got any further. */
    private static boolean step(SSLEngine engine, ByteBuffer in, ByteBuffer out) throws SSLException {
        ByteBuffer plain = ByteBuffer.allocate(engine.getSession().getApplicationBufferSize());
        int consumed = engine.unwrap(in.flip(), plain).bytesConsumed();
        in.compact();
        Optional.ofNullable(engine.getDelegatedTask()).ifPresent(Runnable::run);
        return consumed + engine.wrap(ByteBuffer.allocate(0), out).bytesProduced() > 0;
    }

    private static Throwable innermost(Throwable problem) {
        Throwable cause = problem.getCause();
        return cause == null ? problem : innermost(cause);
    }
}
