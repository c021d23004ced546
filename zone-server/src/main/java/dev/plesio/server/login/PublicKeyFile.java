package dev.plesio.server.login;

import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.util.Base64URL;
import com.nimbusds.jose.util.JSONObjectUtils;
import dev.plesio.server.tls.KeyFile;
import dev.plesio.server.tls.KeyFileException;
import java.security.PublicKey;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.EdECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;

/** Reads public keys from a JWKS, from one JWK, or from PEM blocks of keys and certificates. */
final class PublicKeyFile {
    private static final String USABLE_KEYS =
            "RSA of at least " + Signatures.MIN_RSA_BITS + " bits, P-256, P-384, P-521 or Ed25519";

    private PublicKeyFile() {}

    static List<JWK> read(KeyFile file) throws KeyFileException {
        List<JWK> all = file.text().startsWith("{") ? json(file) : pem(file);
        if (all.stream().anyMatch(JWK::isPrivate) || file.text().contains("PRIVATE KEY-----")) {
            throw file.refuse("holds a private key, which only the account service should have. Give its public key");
        }
        List<JWK> usable = all.stream().filter(Signatures::isUsable).toList();
        if (usable.isEmpty()) {
            throw file.refuse("holds no key for signatures, as JWKS or PEM, that is " + USABLE_KEYS);
        }
        return usable;
    }

    private static List<JWK> json(KeyFile file) throws KeyFileException {
        try {
            Map<String, Object> json = JSONObjectUtils.parse(file.text());
            return json.containsKey("kty")
                    ? List.of(JWK.parse(json))
                    : JWKSet.parse(json).getKeys();
        } catch (ParseException e) {
            throw new KeyFileException(file.path(), "is not a JWKS: " + e.getMessage(), e);
        }
    }

    private static List<JWK> pem(KeyFile file) throws KeyFileException {
        List<JWK> keys = new ArrayList<>();
        for (PublicKey key : file.publicKeys()) {
            keys.add(toJwk(key).orElseThrow(() -> file.refuse("has a key that is not " + USABLE_KEYS)));
        }
        return keys;
    }

    private static Optional<JWK> toJwk(PublicKey key) {
        if (key instanceof RSAPublicKey rsa) {
            return Optional.of(new RSAKey.Builder(rsa).build());
        }
        if (key instanceof ECPublicKey ec) {
            return Optional.ofNullable(Curve.forECParameterSpec(ec.getParams()))
                    .map(curve -> new ECKey.Builder(curve, ec).build());
        }
        if (key instanceof EdECPublicKey edwards
                && edwards.getParams().getName().equals("Ed25519")) {
            byte[] point = SubjectPublicKeyInfo.getInstance(key.getEncoded())
                    .getPublicKeyData()
                    .getBytes();
            return Optional.of(new OctetKeyPair.Builder(Curve.Ed25519, Base64URL.encode(point)).build());
        }
        return Optional.empty();
    }
}
