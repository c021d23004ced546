package dev.plesio.server.tls;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Instant;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A certificate authority in a folder. OpenSSL does the work, so the files are those that an operator would have. */
public final class TestCa {
    public static final String LOOPBACK = "subjectAltName=IP:127.0.0.1";

    private static final String P256 = "ec -pkeyopt ec_paramgen_curve:P-256";

    private final Path folder;

    public record Pair(Path certificate, Path key) {}

    /** All have one name, so that only a signature tells them apart. */
    public TestCa(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        // A file of its own keeps out what the system's would add.
        Files.writeString(folder.resolve("openssl.cnf"), "[req]\ndistinguished_name = name\n[name]\n");
        openssl(request("ca", P256) + " -addext basicConstraints=critical,CA:true");
    }

    public Path certificate() {
        return folder.resolve("ca.pem");
    }

    public Pair issue(String name, String extension) throws IOException {
        return issue(name, P256, extension, "ca");
    }

    /** With a kind of key as {@code -newkey} takes it, and signed by the authority or by an earlier certificate. */
    public Pair issue(String name, String kind, String extension, String signer) throws IOException {
        openssl(request(name, kind) + " -CA %s.pem -CAkey %1$s.key -addext %s".formatted(signer, extension));
        return new Pair(folder.resolve(name + ".pem"), folder.resolve(name + ".key"));
    }

    /** For an end that trusts this authority, and shows a certificate if it has one. */
    public SSLContext context(Pair own) throws GeneralSecurityException, KeyFileException {
        KeyStore roots = Identity.emptyStore();
        roots.setCertificateEntry(
                "ca", KeyFile.read(certificate()).requireCertificates().get(0));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(roots);
        KeyManager[] keys = own == null
                ? null
                : Identity.read(KeyFile.read(own.certificate), KeyFile.read(own.key), Instant.now())
                        .keys()
                        .getKeyManagers();
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys, trust.getTrustManagers(), null);
        return context;
    }

    /** Runs in the authority's folder. */
    public void openssl(String arguments) throws IOException {
        Process process = new ProcessBuilder(Stream.concat(Stream.of("openssl"), Stream.of(arguments.split(" ")))
                        .toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
    }

    private static String request(String name, String kind) {
        return "req -config openssl.cnf -x509 -days 2 -nodes -subj /CN=%s -keyout %1$s.key -out %1$s.pem -newkey %s"
                .formatted(name, kind);
    }
}
