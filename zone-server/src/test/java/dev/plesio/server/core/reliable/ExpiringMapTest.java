package dev.plesio.server.core.reliable;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExpiringMapTest {
    private final ExpiringMap<String, String> map = new ExpiringMap<>(100);
    private final List<String> expired = new ArrayList<>();

    @Test
    void entryExpiresALifetimeAfterItWasLastPut() {
        map.put("a", "old", 0);
        map.put("b", "other", 10);
        map.put("a", "new", 20);

        assertThat(map.expire(109, expired::add)).isEqualTo(110);
        assertThat(expired).isEmpty();
        assertThat(map.expire(110, expired::add)).isEqualTo(120);
        assertThat(map.get("a")).isEqualTo("new");
        assertThat(map.expire(500, expired::add)).isEqualTo(RetryTimer.NEVER);
        assertThat(expired).containsExactly("other", "new");
        assertThat(map.isEmpty()).isTrue();
    }

    @Test
    void entryThatIsPutBackAsItExpiresLastsAnotherLifetime() {
        map.put("a", "offer", 0);

        assertThat(map.expire(250, offer -> map.put("a", offer, 250))).isEqualTo(350);
        assertThat(map.values()).containsExactly("offer");
    }
}
