package dev.plesio.server.node.gateway;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.client.Client;
import dev.plesio.client.Login;
import dev.plesio.client.net.Trust;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.node.Node;
import dev.plesio.server.node.Nodes;
import dev.plesio.server.node.TestClients;
import dev.plesio.server.tls.TestCa;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientTlsTest {
    private static final Login ANN = Login.guest("ann");

    @TempDir
    static Path folder;

    private static TestCa testCa;
    private static TestCa.Pair served;
    private static Node node;

    @BeforeAll
    static void start() throws Exception {
        testCa = new TestCa(folder);
        served = testCa.issue("first", TestCa.LOOPBACK);
        node = start(served);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Test
    void playersGoOnPlayingWhileTheCertificateIsRenewed() throws Exception {
        assertThat(node.playUrl()).hasScheme("wss");
        try (TestClients testClients = new TestClients(Trust.only(testCa.certificate()))) {
            Client walker = testClients.enter(node, "walker", Vec3.of(60, 60));
            TestCa.Pair renewed = testCa.issue("second", TestCa.LOOPBACK);

            Files.copy(renewed.certificate(), served.certificate(), REPLACE_EXISTING);
            Files.copy(renewed.key(), served.key(), REPLACE_EXISTING);

            testClients.playUntil(
                    "the new certificate is shown", () -> shownName().equals("CN=second"));
            testClients.walk(walker, Vec3.of(62, 60), testClients.enter(node, "watcher", Vec3.of(60, 62)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void bothVersionsAreSpoken(String version) throws Exception {
        SSLSocket socket = connect();
        socket.setEnabledProtocols(new String[] {version});
        try (RawSocket client = new RawSocket(socket)) {
            assertThat(client.upgrade()).startsWith("HTTP/1.1 101");
        }
    }

    @Test
    void clientRefusesACertificateFromAnAuthorityThatItDoesNotKnow() throws IOException {
        TestCa other = new TestCa(folder.resolve("other"));
        long failures = Nodes.counter(node, "tls_failures");
        try (TestClients usual = new TestClients();
                TestClients foreign = new TestClients(Trust.only(other.certificate()))) {
            assertThat(usual.refusalOf(node.playUrl(), ANN).detail()).contains("not from an authority");
            assertThat(foreign.refusalOf(node.playUrl(), ANN).detail()).contains("not from an authority");
            usual.playUntil("both are counted", () -> Nodes.counter(node, "tls_failures") >= failures + 2);
        }
    }

    @Test
    void clientRefusesACertificateForAnotherHost() throws Exception {
        try (Node misnamed = start(testCa.issue("misnamed", "subjectAltName=DNS:play.example.com"));
                TestClients testClients = new TestClients(Trust.only(testCa.certificate()))) {
            assertThat(testClients.refusalOf(misnamed.playUrl(), ANN).detail())
                    .contains("TLS with", "matching", "127.0.0.1");
        }
    }

    @Test
    void clientWithTheWrongSchemeIsToldTheRightOne() throws Exception {
        try (Node plain = Nodes.start();
                TestClients testClients = new TestClients()) {
            assertThat(testClients.refusalOf(withScheme("ws", node), ANN).detail())
                    .contains("This port needs wss://");
            assertThat(testClients.refusalOf(withScheme("wss", plain), ANN).detail())
                    .contains("Did you mean ws://?");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void clientTakesAnAuthorityAsWindowsSavesIt(String encoding) throws IOException {
        String text = Character.toString(0xFEFF)
                + Files.readString(testCa.certificate()).indent(2).replace("\n", "\r\n");
        try (TestClients testClients =
                new TestClients(Trust.only(Files.write(folder.resolve("saved.pem"), text.getBytes(encoding))))) {
            assertThat(testClients.enter(node, encoding, Vec3.of(200, 200)).avatar())
                    .isPresent();
        }
    }

    @Test
    void clientRefusesAFileWithoutAnAuthority() {
        assertThatThrownBy(() -> Trust.only(served.key())).hasMessageContaining("holds no certificate");
    }

    private static Node start(TestCa.Pair pair) throws Exception {
        return Nodes.start("gateway.tls.certificate=" + pair.certificate(), "gateway.tls.key=" + pair.key());
    }

    private static URI withScheme(String scheme, Node node) {
        return URI.create(scheme + ":" + node.playUrl().getRawSchemeSpecificPart());
    }

    private static SSLSocket connect() throws Exception {
        return (SSLSocket) testCa.context(null)
                .getSocketFactory()
                .createSocket(node.playUrl().getHost(), node.playUrl().getPort());
    }

    private static String shownName() {
        try (SSLSocket socket = connect()) {
            return socket.getSession().getPeerPrincipal().getName();
        } catch (Exception e) {
            throw new AssertionError("no handshake may fail during a renewal", e);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rsa:2048",
                "ec -pkeyopt ec_paramgen_curve:P-384",
                "ec -pkeyopt ec_paramgen_curve:P-521",
                "ed25519"
            })
    void everyKindOfKeyServesBothVersions(String kind) throws Exception {
        try (Node other = start(testCa.issue("kind", kind, TestCa.LOOPBACK, "ca"))) {
            for (String version : List.of("TLSv1.2", "TLSv1.3")) {
                SSLSocket socket = (SSLSocket) testCa.context(null)
                        .getSocketFactory()
                        .createSocket(other.playUrl().getHost(), other.playUrl().getPort());
                socket.setEnabledProtocols(new String[] {version});
                try (RawSocket client = new RawSocket(socket)) {
                    assertThat(client.upgrade()).startsWith("HTTP/1.1 101");
                    client.write(RawSocket.hello(99, "ann"));
                    assertThat(client.goodbye().getDetail()).contains("not 99");
                    assertThat(client.isClosedByServer()).isTrue();
                }
            }
        }
    }
}
