package dev.plesio.server.node.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.node.CuttableLink;
import dev.plesio.server.node.Node;
import dev.plesio.server.node.Nodes;
import dev.plesio.server.node.TestClients;
import dev.plesio.server.tls.TestCa;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

/** The test plays the load balancer, or the browser. Addresses other than loopback are only ever words in a header. */
class SocketAcceptanceTest {
    private static final String TRUSTED = "gateway.trusted-proxies=127.0.0.1, 10.0.0.0/8, fd00::/8";
    private static final Logger GATEWAY_LOG = (Logger) LoggerFactory.getLogger("dev.plesio.server.gateway");
    private static final List<String> LOGGED = new CopyOnWriteArrayList<>();

    private static TestCa testCa;
    private static Node usual;
    private static Node forwarded;
    private static Node tunnelled;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        AppenderBase<ILoggingEvent> notes = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                LOGGED.add(event.getFormattedMessage());
            }
        };
        notes.start();
        GATEWAY_LOG.addAppender(notes);
        GATEWAY_LOG.setAdditive(false);
        GATEWAY_LOG.setLevel(Level.INFO);
        testCa = new TestCa(folder);
        TestCa.Pair own = testCa.issue("node", TestCa.LOOPBACK);
        usual = start(
                TRUSTED, "gateway.origins=https://Play.Example.com/, https://*.cdn.example.com, http://localhost:5173");
        forwarded = start(TRUSTED, "gateway.proxy-header=Forwarded");
        tunnelled = start(
                TRUSTED,
                "gateway.proxy-header=proxy-protocol",
                "gateway.tls.certificate=" + own.certificate(),
                "gateway.tls.key=" + own.key());
    }

    @AfterAll
    static void stop() {
        Stream.of(usual, forwarded, tunnelled).parallel().forEach(Node::close);
        GATEWAY_LOG.detachAndStopAllAppenders();
        GATEWAY_LOG.setAdditive(true);
        GATEWAY_LOG.setLevel(null);
    }

    @BeforeEach
    void forget() {
        LOGGED.clear();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            https://play.example.com,              101
            https://play.example.com:443,          101
            https://eu.cdn.example.com,            101
            http://localhost:5173,                 101
            http://play.example.com,               403
            https://play.example.com:8443,         403
            https://play.example.com.example.org,  403
            https://cdn.example.com,               403
            https://notcdn.example.com,            403
            http://localhost,                      403
            null,                                  403
            """)
    void onlyListedPagesMayConnect(String origin, int status) throws IOException {
        long before = Nodes.counter(usual, "origins_refused");
        try (RawSocket browser = new RawSocket(usual.playUrl())) {
            assertThat(browser.upgrade("Origin: " + origin)).startsWith("HTTP/1.1 " + status);
        }
        assertThat(Nodes.counter(usual, "origins_refused") - before).isEqualTo(status == 403 ? 1 : 0);
    }

    @Test
    void anyPageMayConnectBeyondLoopbackWhileNoneIsListed() throws IOException {
        try (RawSocket browser = new RawSocket(forwarded.playUrl())) {
            assertThat(browser.upgrade("Origin: https://example.org")).startsWith("HTTP/1.1 101");
        }
    }

    @Test
    void refusalIsLoggedWithTheClientsAddress() throws IOException {
        try (RawSocket browser = new RawSocket(usual.playUrl())) {
            browser.upgrade("Origin: https://example.org", "X-Forwarded-For: 192.0.2.7");
        }
        assertThat(LOGGED).contains("Refused 192.0.2.7: its page is not in gateway.origins");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            X-Forwarded-For: 192.0.2.7                               | 192.0.2.7
            x-forwarded-for: 192.0.2.7:50123                         | 192.0.2.7
            X-Forwarded-For: 198.51.100.1, 192.0.2.7, 10.1.2.3       | 192.0.2.7
            X-Forwarded-For: 10.9.9.9 & X-Forwarded-For: 192.0.2.7   | 192.0.2.7
            X-Forwarded-For: 2001:db8::7, fd00::1                    | 2001:db8:0:0:0:0:0:7
            X-Forwarded-For: ::ffff:192.0.2.7                        | 192.0.2.7
            X-Forwarded-For: 192.0.2.7, localhost, 10.1.2.3          | 10.1.2.3
            X-Forwarded-For:                                         | 127.0.0.1
            Forwarded: for=192.0.2.7                                 | 127.0.0.1
            """)
    void clientIsTheLastInXForwardedForThatIsNoProxy(String headers, String address) throws IOException {
        assertKnownAs(address, new RawSocket(usual.playUrl()), headers.split(" & ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Forwarded: for=192.0.2.7                                       | 192.0.2.7
            Forwarded: proto=https;For="[2001:db8::7]:4711";by=10.0.0.1    | 2001:db8:0:0:0:0:0:7
            Forwarded: for=198.51.100.1, for="192.0.2.7:80", for=10.1.2.3  | 192.0.2.7
            Forwarded: for=198.51.100.1;x=", for=192.0.2.7                 | 192.0.2.7
            Forwarded: for=198.51.100.1, for=unknown                       | 127.0.0.1
            X-Forwarded-For: 192.0.2.7                                     | 127.0.0.1
            """)
    void clientIsTheLastInForwardedThatIsNoProxy(String header, String address) throws IOException {
        assertKnownAs(address, new RawSocket(forwarded.playUrl()), header);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PROXY TCP4 192.0.2.7 10.0.0.1 50123 443                            | 192.0.2.7
            PROXY TCP6 2001:db8::7 fd00::1 50123 443                           | 2001:db8:0:0:0:0:0:7
            PROXY UNKNOWN                                                      | 127.0.0.1
            0d0a0d0a000d0a515549540a 2111 000c c0000207 0a000001 c3cb01bb      | 192.0.2.7
            0d0a0d0a000d0a515549540a 2111 0010 c0000207 0a000001 c3cb01bb ea000101 | 192.0.2.7
            0d0a0d0a000d0a515549540a 2000 0000                                 | 127.0.0.1
            """)
    void proxyHeaderComesBeforeTlsAndNamesTheClient(String header, String address) throws Exception {
        Socket plain =
                new Socket(tunnelled.playUrl().getHost(), tunnelled.playUrl().getPort());
        plain.getOutputStream()
                .write(
                        header.startsWith("PROXY")
                                ? (header + "\r\n").getBytes(StandardCharsets.US_ASCII)
                                : HexFormat.of().parseHex(header.replace(" ", "")));
        Socket encrypted =
                testCa.context(null).getSocketFactory().createSocket(plain, "127.0.0.1", plain.getPort(), true);

        assertKnownAs(address, new RawSocket(encrypted), "X-Forwarded-For: 198.51.100.1");
    }

    @Test
    void proxyThatLeavesItsHeaderOutIsRefused() throws IOException {
        try (RawSocket proxy = new RawSocket(tunnelled.playUrl())) {
            proxy.write(RawSocket.request());

            assertThat(proxy.isClosedByServer()).isTrue();
        }
        awaitLog("Refused 127.0.0.1: a trusted proxy must send a PROXY header");
    }

    @ParameterizedTest
    @CsvSource({"x-forwarded-for", "proxy-protocol"})
    void nobodyButAListedProxyIsBelieved(String header) throws Exception {
        try (Node node = start("gateway.trusted-proxies=10.0.0.0/8", "gateway.proxy-header=" + header);
                RawSocket pretender = new RawSocket(node.playUrl())) {
            pretender.write("PROXY TCP4 192.0.2.7 10.0.0.1 50123 443\r\n".getBytes(StandardCharsets.US_ASCII));

            assertThat(pretender.upgrade()).startsWith("HTTP/1.1 400");
            assertKnownAs("127.0.0.1", new RawSocket(node.playUrl()), "X-Forwarded-For: 192.0.2.7");
        }
    }

    @Test
    void resumeIsNotLoggedAsALogin() throws Exception {
        try (TestClients testClients = new TestClients()) {
            try (CuttableLink link = new CuttableLink(usual)) {
                testClients.enter(List.of(link.playUrl(), usual.playUrl()), Login.guest("bea"), Listener.NONE);
            }
            testClients.playUntil("she is back", () -> LOGGED.contains("Resumed from 127.0.0.1"));
        }

        assertThat(LOGGED).containsOnlyOnce("Logged in from 127.0.0.1");
    }

    private static Node start(String... assignments) throws Exception {
        return Nodes.start(Stream.concat(Stream.of("login.guests=true"), Stream.of(assignments))
                .toArray(String[]::new));
    }

    private static void assertKnownAs(String address, RawSocket client, String... headers) throws IOException {
        try (client) {
            assertThat(client.upgrade(headers)).startsWith("HTTP/1.1 101");
            client.enter("ann", Vec3.of(60, 60));
        }
        awaitLog("Logged in from " + address);
        awaitLog("Lost the connection to " + address);
    }

    private static void awaitLog(String line) {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(90))
                .untilAsserted(() -> assertThat(LOGGED).contains(line));
    }
}
