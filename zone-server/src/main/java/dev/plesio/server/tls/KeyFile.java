package dev.plesio.server.tls;

import dev.plesio.protocol.text.TextDecoder;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** The contents of a file of keys or certificates, at the time when it was read. */
public record KeyFile(Path path, String text) {
    private static final long MAX_BYTES = 1 << 20;

    private interface Converter<T> {
        T convert(Object parsed) throws IOException, GeneralSecurityException;
    }

    static KeyFile read(Path path) throws KeyFileException {
        try {
            if (Files.isDirectory(path)) {
                throw new KeyFileException(path, "is a folder, not a file");
            }
            if (Files.size(path) > MAX_BYTES) {
                throw new KeyFileException(path, "has more than " + MAX_BYTES + " bytes");
            }
            return new KeyFile(
                    path, TextDecoder.decode(Files.readAllBytes(path)).strip());
        } catch (NoSuchFileException e) {
            throw new KeyFileException(path, "does not exist", e);
        } catch (AccessDeniedException e) {
            throw new KeyFileException(path, "may not be read by this user", e);
        } catch (IOException e) {
            throw new KeyFileException(path, "cannot be read: " + e.getMessage(), e);
        }
    }

    public KeyFileException refuse(String cause) {
        return new KeyFileException(path, cause);
    }

    /** The certificates in the order of the file. A file with none is refused. */
    List<X509Certificate> requireCertificates() throws KeyFileException {
        List<X509Certificate> certificates = certificates();
        if (certificates.isEmpty()) {
            throw refuse("holds no certificate in PEM (-----BEGIN CERTIFICATE-----)");
        }
        return certificates;
    }

    /** The first private key, in PKCS #8 or in one of OpenSSL's older forms. */
    PrivateKey requirePrivateKey() throws KeyFileException {
        if (text.contains("BEGIN ENCRYPTED") || text.contains("4,ENCRYPTED")) {
            throw refuse("has a passphrase. Take it off with: openssl pkey -in FILE -out NEW_FILE");
        }
        List<PrivateKey> keys = parse(
                "(?:RSA |EC )?PRIVATE KEY",
                key -> new JcaPEMKeyConverter()
                        .getPrivateKey(
                                key instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : (PrivateKeyInfo) key));
        if (keys.isEmpty()) {
            throw refuse("holds no private key in PEM (-----BEGIN PRIVATE KEY-----)");
        }
        return keys.get(0);
    }

    /** The public keys, including those of certificates. */
    public List<PublicKey> publicKeys() throws KeyFileException {
        List<PublicKey> keys =
                parse("(?:RSA )?PUBLIC KEY", key -> new JcaPEMKeyConverter().getPublicKey((SubjectPublicKeyInfo) key));
        certificates().forEach(certificate -> keys.add(certificate.getPublicKey()));
        return keys;
    }

    private List<X509Certificate> certificates() throws KeyFileException {
        return parse(
                "CERTIFICATE",
                certificate -> new JcaX509CertificateConverter().getCertificate((X509CertificateHolder) certificate));
    }

    /**
     * Parses the PEM blocks whose label matches a pattern. The parser is given one block at a time, because it stops
     * at a label that it does not know, such as {@code DH PARAMETERS}, and overlooks a block that is indented.
     */
    private <T> List<T> parse(String labels, Converter<T> converter) throws KeyFileException {
        Matcher block = Pattern.compile("(?s)(-----BEGIN (" + labels + ")-----)(.*?)(-----END \\2-----)")
                .matcher(text);
        List<T> parsed = new ArrayList<>();
        while (block.find()) {
            String pem = String.join("\n", block.group(1), block.group(3), block.group(4));
            try (PEMParser parser = new PEMParser(new StringReader(pem))) {
                parsed.add(converter.convert(parser.readObject()));
            } catch (IOException | GeneralSecurityException | RuntimeException e) {
                // Bouncy Castle reports some damage, such as bad Base64, with unchecked exceptions.
                throw new KeyFileException(path, "has a damaged " + block.group(2), e);
            }
        }
        return parsed;
    }

    /** Leaves the text out, so that it cannot reach a log. */
    @Override
    public String toString() {
        return path.toString();
    }
}
