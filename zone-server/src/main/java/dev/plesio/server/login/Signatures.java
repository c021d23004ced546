package dev.plesio.server.login;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.CurveBasedJWK;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jose.jwk.OctetSequenceKey;
import com.nimbusds.jose.jwk.RSAKey;
import java.util.Map;
import java.util.Set;
import org.bouncycastle.crypto.params.Ed25519PublicKeyParameters;
import org.bouncycastle.crypto.signers.Ed25519Signer;

/** Verifies signatures. The key decides which algorithms are allowed, never the token. */
final class Signatures {
    static final int MIN_RSA_BITS = 2_048;

    private static final Map<Curve, Set<JWSAlgorithm>> BY_CURVE = Map.of(
            Curve.P_256, Set.of(JWSAlgorithm.ES256),
            Curve.P_384, Set.of(JWSAlgorithm.ES384),
            Curve.P_521, Set.of(JWSAlgorithm.ES512),
            Curve.Ed25519, Set.of(JWSAlgorithm.EdDSA, JWSAlgorithm.Ed25519));

    private Signatures() {}

    static boolean isUsable(JWK key) {
        return !algorithmsOf(key).isEmpty();
    }

    static boolean isFor(JWK key, JWSAlgorithm algorithm) {
        return algorithmsOf(key).contains(algorithm)
                && (key.getAlgorithm() == null || key.getAlgorithm().equals(algorithm));
    }

    static boolean verify(JWK key, JWSObject token) {
        try {
            if (key instanceof OctetSequenceKey shared) {
                return token.verify(new MACVerifier(shared));
            }
            if (key instanceof RSAKey rsa) {
                return token.verify(new RSASSAVerifier(rsa));
            }
            return key instanceof ECKey ec
                    ? token.verify(new ECDSAVerifier(ec))
                    : verifyEd25519(key.toOctetKeyPair(), token);
        } catch (JOSEException | IllegalArgumentException malformed) {
            return false;
        }
    }

    private static Set<JWSAlgorithm> algorithmsOf(JWK key) {
        if (key.getKeyUse() != null && !key.getKeyUse().equals(KeyUse.SIGNATURE)) {
            return Set.of();
        }
        if (key instanceof OctetSequenceKey) {
            return MACVerifier.getCompatibleAlgorithms(key.size());
        }
        if (key instanceof RSAKey) {
            return key.size() < MIN_RSA_BITS ? Set.of() : JWSAlgorithm.Family.RSA;
        }
        return key instanceof CurveBasedJWK curved ? BY_CURVE.getOrDefault(curved.getCurve(), Set.of()) : Set.of();
    }

    /** Uses Bouncy Castle, because Nimbus needs a further library for Ed25519. */
    private static boolean verifyEd25519(OctetKeyPair key, JWSObject token) {
        Ed25519Signer check = new Ed25519Signer();
        check.init(/* forSigning= */ false, new Ed25519PublicKeyParameters(key.getDecodedX()));
        check.update(token.getSigningInput(), 0, token.getSigningInput().length);
        return check.verifySignature(token.getSignature().decode());
    }
}
