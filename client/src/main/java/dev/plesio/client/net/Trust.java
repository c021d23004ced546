package dev.plesio.client.net;

import dev.plesio.protocol.text.TextDecoder;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The certificate authorities that a client trusts at a {@code wss://} address. The certificate must always name the
 * host, and the checks cannot be turned off.
 */
public final class Trust {
    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern PEM = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");

    private static final Trust SYSTEM = new Trust(List.of());

    private final List<X509Certificate> authorities;

    /** Made on first use, since loading the system's authorities takes a while. */
    private @Nullable SslContext context;

    private Trust(List<X509Certificate> authorities) {
        this.authorities = authorities;
    }

    /** The public authorities that the JVM knows. */
    public static Trust system() {
        return SYSTEM;
    }

    /** Only the authorities in a PEM file. A server's self-signed certificate is its own authority. */
    public static Trust only(Path file) throws IOException {
        try (InputStream pem = Files.newInputStream(file)) {
            return only(pem);
        }
    }

    /** Only the authorities in PEM text, such as a resource of the game. The stream is left open. */
    public static Trust only(InputStream pem) throws IOException {
        byte[] bytes = pem.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new IOException("it has more than " + MAX_BYTES + " bytes");
        }
        Matcher blocks = PEM.matcher(TextDecoder.decode(bytes));
        List<X509Certificate> authorities = new ArrayList<>();
        try {
            while (blocks.find()) {
                InputStream block = new ByteArrayInputStream(blocks.group().getBytes(StandardCharsets.UTF_8));
                authorities.add((X509Certificate)
                        CertificateFactory.getInstance("X.509").generateCertificate(block));
            }
        } catch (CertificateException e) {
            throw new IOException("it has a damaged certificate", e);
        }
        if (authorities.isEmpty()) {
            throw new IOException("it holds no certificate in PEM (-----BEGIN CERTIFICATE-----)");
        }
        return new Trust(List.copyOf(authorities));
    }

    synchronized SslHandler newHandler(ByteBufAllocator allocator, String host, int port) throws SSLException {
        if (context == null) {
            SslContextBuilder builder = SslContextBuilder.forClient()
                    .sslProvider(SslProvider.JDK)
                    .protocols("TLSv1.3", "TLSv1.2")
                    .endpointIdentificationAlgorithm("HTTPS");
            context = (authorities.isEmpty() ? builder : builder.trustManager(authorities)).build();
        }
        return context.newHandler(allocator, host, port);
    }
}
