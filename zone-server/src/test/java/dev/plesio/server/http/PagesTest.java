package dev.plesio.server.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.settings.network.Endpoint;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagesTest {
    private static final String SCRIPT = "/assets/index-B_4x-9.js";
    private static final EventLoopGroup THREAD = Listeners.threads(1, "pages");

    private static int built;
    private static int absent;

    @BeforeAll
    static void serve() throws IOException {
        built = serve(new Pages("sample"));
        absent = serve(new Pages("never-built"));
    }

    @AfterAll
    static void stop() {
        Listeners.stop(THREAD);
    }

    @Test
    void indexIsCheckedAtEachVisitAndMayFetchNothingFromElsewhere() throws IOException {
        String index = get(built, "/");

        assertThat(index)
                .startsWith("HTTP/1.1 200")
                .contains("content-type: text/html; charset=utf-8", "cache-control: no-cache", "<title>Sample</title>")
                .contains("default-src 'self'", "frame-ancestors 'none'", "connect-src 'self' wss://b.example\r\n")
                .doesNotContain("unsafe");
        String tag = index.replaceFirst("(?s).*etag: (\\S+).*", "$1");
        assertThat(get(built, "/", "If-None-Match: " + tag))
                .startsWith("HTTP/1.1 304")
                .endsWith("\r\n\r\n");
        assertThat(get(built, SCRIPT, "If-None-Match: " + tag)).startsWith("HTTP/1.1 200");
    }

    @Test
    void hashedFileIsCachedAsImmutable() throws IOException {
        assertThat(get(built, SCRIPT + "?v=1"))
                .contains("content-type: text/javascript", "immutable", "x-content-type-options: nosniff")
                .endsWith("\"Loaded\";\n");
    }

    @Test
    void longFileComesWholeAndIsZippedForThoseWhoTakeThat() throws Exception {
        String text = new Random(1).ints(100_000).mapToObj(Integer::toString).collect(Collectors.joining());
        Path assets = Path.of(getClass()
                        .getResource("/dev/plesio/pages/sample" + SCRIPT)
                        .toURI())
                .getParent();
        Files.writeString(assets.resolve("long.js"), text);

        String plain = get(built, "/assets/long.js", "Accept-Encoding: br, gzip;q=0");
        String zipped = get(built, "/assets/long.js", "Accept-Encoding: br, gzip;q=0.5");

        assertThat(bodyOf(plain).equals(text)).isTrue();
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(bodyOf(zipped).getBytes(ISO_8859_1)))) {
            assertThat(new String(in.readAllBytes(), ISO_8859_1).equals(text)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/../outside.txt",
                "/assets/../../outside.txt",
                "/%2e%2e/outside.txt",
                "/assets/..%2f..%2foutside.txt",
                "/..\\outside.txt",
                "//index.html",
                "/./index.html",
                "/assets",
                "/assets/",
                "/missing.js",
                "../outside.txt"
            })
    void nothingIsServedButTheFilesInTheFolder(String path) throws IOException {
        assertThat(getClass().getResource("/dev/plesio/pages/sample/../outside.txt"))
                .isNotNull();

        assertThat(get(built, path)).startsWith("HTTP/1.1 404").endsWith("none\n");
    }

    @Test
    void withoutABuildTheIndexSaysWhy() throws IOException {
        assertThat(get(absent, "/")).startsWith("HTTP/1.1 404").contains("Node.js was missing");
    }

    private static int serve(Pages pages) throws IOException {
        Channel listener = Listeners.bind(
                THREAD,
                new Endpoint("127.0.0.1", 0),
                channel -> new OneRequest() {
                    @Override
                    protected void handle(ChannelHandlerContext context, FullHttpRequest request, String path) {
                        pages.answer(path, request.headers(), List.of("wss://b.example"))
                                .orElseGet(() -> Reply.line(HttpResponseStatus.NOT_FOUND, "none"))
                                .send(context);
                    }
                }.serve(channel));
        listener.config().setAutoRead(true);
        return Listeners.portOf(listener);
    }

    private static String get(int port, String path, String... headers) throws IOException {
        return RawHttp.exchange(port, "GET " + path, "", headers);
    }

    private static String bodyOf(String answer) {
        return answer.substring(answer.indexOf("\r\n\r\n") + 4);
    }
}
