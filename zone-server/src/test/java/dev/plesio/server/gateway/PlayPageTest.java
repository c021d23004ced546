package dev.plesio.server.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlayPageTest {
    @Test
    void pageMayReachANodeThatJoinsLaterOnAnotherHost() {
        assertThat(sourcesWith(List.of(URI.create("wss://node1.example.com/play"))))
                .containsExactly("wss:");
    }

    @Test
    void pageReachesOnlyItsOwnAddressWhereNodesHaveNone() {
        assertThat(sourcesWith(List.of())).isEmpty();
    }

    private static List<String> sourcesWith(List<URI> urls) {
        return new PlayPage(() -> urls, false).connectSources();
    }
}
