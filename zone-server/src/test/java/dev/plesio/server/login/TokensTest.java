package dev.plesio.server.login;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.plesio.server.core.session.Limits;
import dev.plesio.server.core.session.login.Credentials.Finding;
import dev.plesio.server.core.session.login.Credentials.Invalid;
import dev.plesio.server.core.session.login.Credentials.Unverifiable;
import dev.plesio.server.core.session.login.Credentials.Valid;
import dev.plesio.server.tls.TestCa;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tokens are put together here with the JDK alone, so that the library is not checked against itself. */
class TokensTest {
    private static final String KEY = "k".repeat(32);
    private static final String OLD_KEY = "o".repeat(32);
    private static final Claims CLAIMS = new Claims("plesio", "", List.of("web", "app"));
    private static final InstantSource NOW = InstantSource.fixed(Instant.ofEpochSecond(1_000));
    private static final String ANN = "{'sub':'ann','aud':'plesio','exp':2000}";
    private static final String ES256 = "SHA256withECDSAinP1363Format";

    private final Tokens shared = new Tokens(false, List.of(KEY, OLD_KEY), null, CLAIMS, NOW);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'sub':'ann','aud':'plesio','exp':971}                  | ann
            {'sub':'ann','aud':['shop','plesio'],'exp':2000.5}      | ann
            {'sub':'ann','client_id':'app','exp':2000}              | ann
            {'sub':'ann','azp':'web','exp':2000}                    | ann
            {'sub':42,'aud':'plesio','exp':2000,'nbf':1030}         | 42
            {'sub':'🐺; --','aud':'plesio','exp':2000,'guild':null} | 🐺; --
            """)
    void goodTokenNamesItsAccount(String claims, String account) throws Exception {
        assertAdmitted(account, shared.check(hs256(KEY, claims)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'sub':'ann','aud':'plesio','exp':970}             | has expired
            {'sub':'ann','aud':'plesio'}                       | needs an expiry
            {'sub':'ann','aud':'plesio','exp':1800000000000}   | in seconds
            {'sub':'ann','aud':'plesio','exp':2000,'nbf':1031} | not valid yet
            {'sub':'ann','aud':'shop','exp':2000}              | audience
            {'sub':'ann','exp':2000}                           | audience
            {'sub':'ann','client_id':'shop','exp':2000}        | login.client-ids
            {'sub':'ann','client_id':'plesio','exp':2000}      | login.client-ids
            {'sub':'a','client_id':'x','azp':'web','exp':2000} | login.client-ids
            {'sub':'a','aud':'x','client_id':'web','exp':2000} | audience
            {'sub':'a','aud':[],'client_id':'web','exp':2000}  | audience
            {'aud':'plesio','exp':2000}                        | subject
            {'sub':' ','aud':'plesio','exp':2000}              | subject
            not JSON                                           | not a signed JSON Web Token
            """)
    void wrongClaimIsNamed(String claims, String cause) throws Exception {
        assertRefused(cause, shared.check(hs256(KEY, claims)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ann", "a.b.c", "..", "e30.e30.", "bnVsbA.e30.e30"})
    void whatIsNoTokenIsRefused(String text) {
        assertRefused("not a signed JSON Web Token", shared.check(text));
    }

    @Test
    void overlongTokenIsRefusedUnread() {
        assertRefused("at most 8192 bytes", shared.check("x".repeat(Limits.TOKEN_BYTES + 1)));
    }

    @Test
    void oldKeyServesAndNoOther() throws Exception {
        assertAdmitted("ann", shared.check(hs256(OLD_KEY, ANN)));
        assertRefused("signature is wrong", shared.check(hs256("x".repeat(32), ANN)));
    }

    @Test
    void signerGivesTheIssuerThatIsAskedFor() throws Exception {
        Claims studio = new Claims("plesio", "studio", List.of());
        Tokens tokens = new Tokens(false, List.of(KEY), null, studio, NOW);

        Finding finding = tokens.check(new Signer(KEY, studio).sign("ann", NOW.instant(), Map.of("level", 3)));

        assertThat(((Valid) finding).claims()).containsEntry("level", 3L);
        assertRefused("issuer", tokens.check(hs256(KEY, ANN)));
    }

    @ParameterizedTest
    @CsvSource({"RSA,2048,RS256,SHA256withRSA", "EC,256,ES256," + ES256, "Ed25519,255,EdDSA,Ed25519"})
    void keysInAFileAreRotatedWithoutARestart(String kind, int bits, String alg, String signature) throws Exception {
        KeyPair old = pair(kind, bits);
        KeyPair fresh = pair(kind, bits);
        String byOld = signed("{'alg':'" + alg + "'}", signature, old.getPrivate());
        String byFresh = signed("{'alg':'" + alg + "'}", signature, fresh.getPrivate());
        Path file = Files.writeString(folder.resolve("keys.pem"), pem(old.getPublic()));
        Tokens tokens = taking(PublicKeys.in(file));
        assertAdmitted("ann", tokens.check(byOld));
        assertRefused("signature is wrong", tokens.check(byFresh));

        Files.writeString(file, "-----BEGIN PUB");
        assertAdmitted("ann", tokens.check(byOld));

        Files.writeString(file, pem(fresh.getPublic()));
        assertAdmitted("ann", tokens.check(byFresh));
        assertRefused("signature is wrong", tokens.check(byOld));
    }

    @Test
    void publicKeyIsNoSharedSecret() throws Exception {
        String pem = pem(pair("EC", 256).getPublic());
        Tokens tokens = taking(PublicKeys.in(Files.writeString(folder.resolve("keys.pem"), pem)));

        assertRefused("has no key", tokens.check(hs256(pem, ANN)));
    }

    @Test
    void fileWithAPrivateOrAWeakKeyIsRefused() throws Exception {
        Path secret = Files.writeString(folder.resolve("secret.json"), jwk("a").toJSONString());
        Path weak = Files.writeString(
                folder.resolve("weak.pem"), pem(pair("RSA", 1024).getPublic()));

        assertThatThrownBy(() -> PublicKeys.in(secret)).hasMessageContaining("holds a private key");
        assertThatThrownBy(() -> PublicKeys.in(weak)).hasMessageContaining("at least 2048 bits");
    }

    @Test
    void newKeyOnTheWebIsFetchedForItsFirstToken() throws Exception {
        ECKey old = jwk("old");
        ECKey fresh = jwk("fresh");
        List<JWK> published = new CopyOnWriteArrayList<>(List.of(old));
        TestCa testCa = new TestCa(folder);
        SSLContext tls = testCa.context(testCa.issue("accounts", TestCa.LOOPBACK));
        HttpsServer service = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        service.setHttpsConfigurator(new HttpsConfigurator(tls));
        service.createContext("/keys", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(new JWKSet(published).toString().getBytes(UTF_8));
            exchange.close();
        });
        service.start();
        try {
            URL url = URI.create("https://127.0.0.1:" + service.getAddress().getPort() + "/keys")
                    .toURL();
            Tokens tokens = taking(PublicKeys.at(url, tls.getSocketFactory()));
            assertAdmitted("ann", tokens.check(signedBy(old)));

            published.add(fresh);

            assertAdmitted("ann", tokens.check(signedBy(fresh)));
            assertThat(taking(PublicKeys.at(url)).check(signedBy(old)))
                    .as("from a service whose certificate is not trusted")
                    .isInstanceOf(Unverifiable.class);
        } finally {
            service.stop(0);
        }
    }

    private static Tokens taking(PublicKeys keys) {
        return new Tokens(false, List.of(), keys, CLAIMS, NOW);
    }

    private static void assertAdmitted(String account, Finding finding) {
        assertThat(finding)
                .isInstanceOfSatisfying(
                        Valid.class, valid -> assertThat(valid.subject()).isEqualTo(account));
    }

    private static void assertRefused(String cause, Finding finding) {
        assertThat(finding)
                .isInstanceOfSatisfying(
                        Invalid.class, invalid -> assertThat(invalid.cause()).contains(cause));
    }

    private static KeyPair pair(String kind, int bits) throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(kind);
        generator.initialize(bits);
        return generator.generateKeyPair();
    }

    private static ECKey jwk(String id) throws Exception {
        return new ECKeyGenerator(Curve.P_256).keyID(id).generate();
    }

    private static String pem(PublicKey key) {
        return "-----BEGIN PUBLIC KEY-----\r\n" + Base64.getMimeEncoder().encodeToString(key.getEncoded())
                + "\r\n-----END PUBLIC KEY-----\r\n";
    }

    private static String signedBy(ECKey key) throws Exception {
        return signed("{'alg':'ES256','kid':'" + key.getKeyID() + "'}", ES256, key.toPrivateKey());
    }

    private static String signed(String header, String algorithm, PrivateKey key) throws GeneralSecurityException {
        String body = json(header) + "." + json(ANN);
        Signature signature = Signature.getInstance(algorithm);
        signature.initSign(key);
        signature.update(body.getBytes(UTF_8));
        return body + "." + base64(signature.sign());
    }

    private static String hs256(String key, String claims) throws GeneralSecurityException {
        String body = json("{'alg':'HS256'}") + "." + json(claims);
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
        return body + "." + base64(mac.doFinal(body.getBytes(UTF_8)));
    }

    private static String json(String singleQuoted) {
        return base64(singleQuoted.replace('\'', '"').getBytes(UTF_8));
    }

    private static String base64(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
