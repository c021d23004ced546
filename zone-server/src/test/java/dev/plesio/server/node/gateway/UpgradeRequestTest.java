package dev.plesio.server.node.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.http.RawHttp;
import dev.plesio.server.node.Node;
import dev.plesio.server.node.Nodes;
import dev.plesio.server.settings.network.NetworkSettings;
import dev.plesio.server.settings.source.SettingValues;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a node with the default settings answers to a request for a WebSocket. Other hosts are only words in a header.
 */
class UpgradeRequestTest {
    private static Node node;

    @BeforeAll
    static void start() throws Exception {
        node = Nodes.start();
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            http://127.0.0.1:7777,          101
            http://localhost:5173,          101
            https://game.localhost,         101
            http://[::1]:8080,              101
            capacitor://localhost,          101
            https://example.org,            403
            http://localhost.example.org,   403
            http://127.0.0.1.example.org,   403
            http://notlocalhost,            403
            http://192.0.2.7:7777,          403
            null,                           403
            """)
    void onlyPagesOfThisHostMayPlayAsGuests(String origin, int status) throws IOException {
        try (RawSocket browser = new RawSocket(node.playUrl())) {
            assertThat(browser.upgrade("Origin: " + origin)).startsWith("HTTP/1.1 " + status);
        }
    }

    @Test
    void pageThatHasReboundItsNameToLoopbackIsRefused() throws IOException {
        String host = "rebound.example.org:" + node.playUrl().getPort();
        assertThat(RawHttp.exchange(
                        node.playUrl().getPort(), "GET /play", "", "Host: " + host, "Origin: http://" + host))
                .startsWith("HTTP/1.1 403");
    }

    @Test
    void clientThatIsNoBrowserNeedsNoOrigin() throws IOException {
        try (RawSocket client = new RawSocket(node.playUrl())) {
            assertThat(client.upgrade()).startsWith("HTTP/1.1 101");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gateway.origins=*                                              | true
            gateway.public-url=wss://Example.org/play                      | true
            login.key=kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk                     | true
            login.key=kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk & login.guests=true | false
            login.guests=true                                              | false
            """)
    void otherPagesNeedATokenOrAListedOrigin(String settings, boolean allowed) throws Exception {
        assertThat(NetworkSettings.read(new SettingValues(null, List.of(settings.split(" & ", -1))))
                        .origins()
                        .allows("https://example.org"))
                .isEqualTo(allowed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Sec-WebSocket-Version: 8", "Accept: text/html"})
    void requestForAnotherProtocolIsToldWhichOneToUse(String header) throws IOException {
        assertThat(RawHttp.exchange(node.playUrl().getPort(), "GET /play", "", header))
                .startsWith("HTTP/1.1 426")
                .contains("\r\nsec-websocket-version: 13\r\n", "\r\nupgrade: websocket\r\n");
    }
}
