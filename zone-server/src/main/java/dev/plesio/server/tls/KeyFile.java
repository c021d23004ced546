package dev.plesio.server.tls;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** What a file of keys or certificates held when it was read. */
public record KeyFile(Path path, String text) {
    private static final long MAX_BYTES = 1 << 20;
    private static final String BYTE_ORDER_MARK = Character.toString(0xFEFF);
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);

    static KeyFile read(Path path) throws KeyFileException {
        try {
            if (Files.isDirectory(path)) {
                throw new KeyFileException(path, "is a folder, not a file");
            }
            if (Files.size(path) > MAX_BYTES) {
                throw new KeyFileException(path, "has more than " + MAX_BYTES + " bytes");
            }
            byte[] bytes = Files.readAllBytes(path);
            // PowerShell writes UTF-16, whose byte order marks are made of FE and FF. UTF-8 has neither.
            boolean utf16 = bytes.length >= 2 && (bytes[0] & 0xFE) == 0xFE && (bytes[1] & 0xFE) == 0xFE;
            String text = new String(bytes, utf16 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
            return new KeyFile(path, text.replace(BYTE_ORDER_MARK, "").strip());
        } catch (NoSuchFileException e) {
            throw new KeyFileException(path, "does not exist", e);
        } catch (AccessDeniedException e) {
            throw new KeyFileException(path, "may not be read by this user", e);
        } catch (IOException e) {
            throw new KeyFileException(path, "cannot be read: " + e.getMessage(), e);
        }
    }

    /** The contents of each PEM block with this label, such as {@code PUBLIC KEY}. */
    public List<byte[]> blocks(String label) throws KeyFileException {
        try {
            return BLOCK.matcher(text)
                    .results()
                    .filter(block -> block.group(1).equals(label))
                    .map(block -> Base64.getDecoder().decode(block.group(2).replaceAll("\\s", "")))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new KeyFileException(path, "has a damaged " + label, e);
        }
    }

    /** In the order of the file. */
    public List<X509Certificate> certificates() throws KeyFileException {
        List<X509Certificate> certificates = new ArrayList<>();
        try {
            for (byte[] block : blocks("CERTIFICATE")) {
                certificates.add((X509Certificate)
                        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(block)));
            }
        } catch (CertificateException e) {
            throw new KeyFileException(path, "has a damaged CERTIFICATE", e);
        }
        return certificates;
    }

    /** As {@link #certificates}, of which there must be one at least. */
    List<X509Certificate> someCertificates() throws KeyFileException {
        List<X509Certificate> certificates = certificates();
        if (certificates.isEmpty()) {
            throw new KeyFileException(path, "holds no certificate in PEM (-----BEGIN CERTIFICATE-----)");
        }
        return certificates;
    }

    /** Leaves the text out, so that it cannot reach a log. */
    @Override
    public String toString() {
        return path.toString();
    }
}
