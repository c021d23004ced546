package dev.plesio.client.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AddressesTest {
    @Test
    void bestSuggestionComesFirstThenTheGamesOwnAndTheCurrentLast() {
        Addresses moved = own("ws://a", "ws://b", "ws://c").suggesting(urls("ws://x", "ws://y", "ws://c"));

        assertThat(moved.order()).isEqualTo(urls("ws://x", "ws://b", "ws://c", "ws://y", "ws://a"));
    }

    @Test
    void laterSuggestionsReplaceEarlierOnes() {
        Addresses moved =
                own("ws://balancer").suggesting(urls("ws://x", "ws://y")).suggesting(urls("ws://z"));

        assertThat(moved.order()).isEqualTo(urls("ws://z", "ws://balancer", "ws://x"));
    }

    @Test
    void suggestionsThatDropTlsOrPointAtLoopbackAreSkipped() {
        Addresses moved = own("wss://a")
                .suggesting(
                        urls("ws://b", "https://b", "wss://localhost", "wss://127.0.0.2", "wss://[::1]", "wss://c"));

        assertThat(moved.order()).isEqualTo(urls("wss://c", "wss://a"));
    }

    @Test
    void serverOnThisMachineMaySuggestAnother() {
        assertThat(own("ws://localhost:1").suggesting(urls("ws://127.0.0.1:2")).current())
                .hasPort(2);
    }

    private static Addresses own(String... urls) {
        return new Addresses(urls(urls), urls(urls));
    }

    private static List<URI> urls(String... urls) {
        return Stream.of(urls).map(URI::create).toList();
    }
}
