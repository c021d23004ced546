package dev.plesio.server.node.gateway;

import static dev.plesio.protocol.v1.Wire.Farewell.FAREWELL_LOGIN_REFUSED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Disconnect;
import dev.plesio.client.Login;
import dev.plesio.game.Admission;
import dev.plesio.game.LoginRequest;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.server.login.Claims;
import dev.plesio.server.login.Signer;
import dev.plesio.server.node.Node;
import dev.plesio.server.node.Nodes;
import dev.plesio.server.node.TestClients;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Tokens on real sockets. Each bad one differs from the good one in one respect. */
class TokenLoginsTest {
    private static final String KEY = "k".repeat(32);
    private static final Instant LATER = Instant.parse("2200-01-01T00:00:00Z");
    private static final String GOOD = token(KEY, "plesio", LATER, "player");
    private static final List<LoginRequest> ASKED = new CopyOnWriteArrayList<>();

    private static Node node;

    @BeforeAll
    static void start() throws Exception {
        node = Nodes.bind(
                rules -> rules.onLogin(request -> {
                    ASKED.add(request);
                    return request.address().equals("127.0.0.1")
                            ? Admission.as(request.account())
                            : Admission.refuse(request.address() + " is banned");
                }),
                "login.key=" + KEY,
                "gateway.trusted-proxies=127.0.0.1");
        node.join();
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @BeforeEach
    void forget() {
        ASKED.clear();
    }

    @Test
    void goodTokenEntersAndTheRuleGetsItsClaims() {
        try (TestClients testClients = new TestClients()) {
            testClients.enter(node, Login.token(() -> GOOD));
        }
        assertThat(ASKED).singleElement().satisfies(request -> {
            assertThat(request.account()).isEqualTo("ann");
            assertThat(request.claims()).containsEntry("role", "player");
        });
    }

    static Stream<Arguments> badTokens() {
        String[] good = GOOD.split("\\.", -1);
        String promoted = token(KEY, "plesio", LATER, "admin").split("\\.", -1)[1];
        String none = Base64.getUrlEncoder().withoutPadding().encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8));
        return Stream.of(
                Arguments.of("another key", token("x".repeat(32), "plesio", LATER, "player"), "signature is wrong"),
                Arguments.of("altered claims", String.join(".", good[0], promoted, good[2]), "signature is wrong"),
                Arguments.of("expired", token(KEY, "plesio", Instant.now().minusSeconds(60), "player"), "has expired"),
                Arguments.of("another audience", token(KEY, "shop", LATER, "player"), "audience"),
                Arguments.of("unsigned", String.join(".", none, good[1], ""), "is not signed"),
                Arguments.of("signature cut off", String.join(".", good[0], good[1], ""), "not a signed"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("badTokens")
    void badTokenIsRefusedBeforeTheGameHearsOfIt(String flaw, String token, String cause) {
        assertRefused(Login.token(() -> token), cause);
    }

    @Test
    void guestIsRefusedOnceThereIsAKey() {
        assertRefused(Login.guest("ann"), "takes no guests");
    }

    @Test
    void ruleGetsTheAddressThatTheProxyNames() throws IOException {
        try (RawSocket proxy = new RawSocket(node.playUrl())) {
            proxy.upgrade("X-Forwarded-For: 192.0.2.7");
            proxy.write(RawSocket.frame(ClientFrame.newBuilder()
                    .setHello(Wire.Hello.newBuilder()
                            .setVersion(WelcomeCodec.PROTOCOL_VERSION)
                            .setToken(GOOD))));

            assertThat(proxy.goodbye().getDetail()).isEqualTo("192.0.2.7 is banned");
        }
    }

    private static void assertRefused(Login login, String cause) {
        long before = Nodes.counter(node, "farewell_login_refused");
        try (TestClients testClients = new TestClients()) {
            Disconnect refusal = testClients.refusalOf(node.playUrl(), login);

            assertThat(refusal.farewell()).contains(FAREWELL_LOGIN_REFUSED);
            assertThat(refusal.detail()).contains(cause);
        }
        assertThat(ASKED).isEmpty();
        assertThat(Nodes.counter(node, "farewell_login_refused")).isEqualTo(before + 1);
    }

    private static String token(String key, String audience, Instant expiry, String role) {
        return new Signer(key, new Claims(audience, "", List.of())).sign("ann", expiry, Map.of("role", role));
    }
}
