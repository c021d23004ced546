package dev.plesio.server.tls;

import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;

/** A certificate chain and its private key, with which one end of a TLS connection identifies itself. */
public record Identity(KeyManagerFactory keys, String keyAlgorithm) {
    private static final Map<String, String> SIGNATURE_BY_KEY =
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");

    /** A key store requires a password for a key. This store never leaves memory. */
    private static final char[] PASSWORD = {'-'};

    public static Renewable<Identity> renewable(Path certificates, Path key) throws KeyFileException {
        return new Renewable<>(List.of(certificates, key), files -> read(files.get(0), files.get(1), Instant.now()));
    }

    /** Refuses files that would otherwise fail only at the first handshake, and with no error on this side. */
    static Identity read(KeyFile certificates, KeyFile key, Instant now) throws KeyFileException {
        List<X509Certificate> chain = certificates.requireCertificates();
        X509Certificate own = chain.get(0);
        Instant start = own.getNotBefore().toInstant();
        Instant end = own.getNotAfter().toInstant();
        String algorithm = own.getPublicKey().getAlgorithm();
        if (now.isAfter(end)) {
            throw certificates.refuse("expired at " + end);
        }
        if (now.isBefore(start)) {
            throw certificates.refuse("is not valid before " + start);
        }
        if (!SIGNATURE_BY_KEY.containsKey(algorithm)) {
            throw certificates.refuse("is for a key that is not RSA, EC or Ed25519");
        }
        try {
            PrivateKey privateKey = key.requirePrivateKey();
            checkKeyPair(privateKey, own.getPublicKey());
            KeyStore store = emptyStore();
            store.setKeyEntry("own", privateKey, PASSWORD, chain.toArray(X509Certificate[]::new));
            KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            managers.init(store, PASSWORD);
            return new Identity(managers, algorithm);
        } catch (GeneralSecurityException e) {
            throw new KeyFileException(
                    key.path(),
                    "is not the key of the first certificate in " + certificates.path()
                            + ". The node's own certificate comes first, then those that signed it",
                    e);
        }
    }

    /** JKS, because it does not validate the chain, and spends no time on strong encryption of the key. */
    static KeyStore emptyStore() throws GeneralSecurityException {
        return KeyStore.Builder.newInstance("JKS", null, new KeyStore.PasswordProtection(PASSWORD))
                .getKeyStore();
    }

    private static void checkKeyPair(PrivateKey privateKey, PublicKey publicKey) throws GeneralSecurityException {
        Signature proof = Signature.getInstance(SIGNATURE_BY_KEY.get(publicKey.getAlgorithm()));
        proof.initSign(privateKey);
        proof.update(publicKey.getEncoded());
        byte[] signature = proof.sign();
        proof.initVerify(publicKey);
        proof.update(publicKey.getEncoded());
        if (!proof.verify(signature)) {
            throw new GeneralSecurityException("the keys are not a pair");
        }
    }
}
