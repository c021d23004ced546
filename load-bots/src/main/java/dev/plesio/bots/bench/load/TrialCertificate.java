package dev.plesio.bots.bench.load;

import dev.plesio.client.net.Trust;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * A self-signed certificate for a node on loopback.
 *
 * @param file has the certificate and its key, in PEM
 * @param trust for the client library, which then accepts only this certificate
 * @param context the same for the minimal bots
 */
public record TrialCertificate(Path file, Trust trust, SSLContext context) {
    private static final String NAME = "benchmark";

    /** The arguments with which {@code keytool} makes a key store for {@link #from}. */
    public static List<String> keytoolArguments(Path store) {
        String options = "-genkeypair -keyalg RSA -keysize 2048 -ext san=ip:127.0.0.1 -dname CN=" + NAME + " -alias "
                + NAME + " -storepass " + NAME + " -keystore";
        return Stream.concat(Stream.of(options.split(" ", -1)), Stream.of(store.toString()))
                .toList();
    }

    /** Writes the PEM file beside the key store. */
    public static TrialCertificate from(Path store) throws IOException, GeneralSecurityException {
        KeyStore keys = KeyStore.getInstance(store.toFile(), NAME.toCharArray());
        Path file = Files.writeString(
                store.resolveSibling("certificate.pem"),
                pem("CERTIFICATE", keys.getCertificate(NAME).getEncoded())
                        + pem(
                                "PRIVATE KEY",
                                keys.getKey(NAME, NAME.toCharArray()).getEncoded()));
        TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        managers.init(keys);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, managers.getTrustManagers(), null);
        return new TrialCertificate(file, Trust.only(file), context);
    }

    private static String pem(String label, byte[] der) {
        return "-----BEGIN " + label + "-----\n" + Base64.getMimeEncoder().encodeToString(der) + "\n-----END " + label
                + "-----\n";
    }
}
