package dev.plesio.server.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.settings.network.Endpoint;
import dev.plesio.server.settings.network.NetworkSettings;
import dev.plesio.server.settings.source.SettingValues;
import dev.plesio.server.tls.TestCa;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here binds a port or resolves a name. */
public class SettingsTest {
    private static final Path ROOT = Path.of(System.getProperty("plesio.root"));
    private static final String KEY = "login.key=0123456789abcdef0123456789abcdef";

    static Stream<String> keys() {
        return SettingValues.defaults().entrySet().stream()
                .map(Map.Entry::getKey)
                .sorted();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            world.size                 | 0
            world.tile-size            | 1 furlong
            world.zone-size            | 15
            world.tick-rate            | 20.5
            world.tick-rate            | 201
            world.max-speed            | NaN
            world.max-speed            | 1e999
            world.max-speed            | 6,5
            world.max-speed            | ''
            world.max-climb            | -1
            world.max-height           | 101km
            world.free-spawn           | maybe
            world.first-tile-walkable  | 2
            view.radius                | 50ms
            view.margin                | -1
            view.budget                | 16
            view.latency-target        | 80
            view.latency-target        | 0.08
            reckoning.model            | rvx
            reckoning.threshold        | 0
            reckoning.heartbeat        | soon
            reckoning.prediction-error | 0.05
            reckoning.smoothing-time   | 6s
            verify.allowance           | 10ms
            verify.max-age             | 99999999999999999999d
            login.guests               | some
            login.key                  | short
            login.audience             | ''
            login.public-keys          | http://127.0.0.1/keys
            login.linger               | 11m
            store.url                  | plesio.db
            store.data                 | ''
            store.connections          | 0
            store.save-interval        | 500ms
            gateway.host               | ''
            gateway.port               | 65536
            gateway.threads            | 65
            gateway.max-connections    | 0
            gateway.idle-timeout       | 2m
            gateway.origins            | play.example.com
            gateway.origins            | https://example.com/play
            gateway.origins            | https://*
            gateway.trusted-proxies    | balancer
            gateway.trusted-proxies    | 10.0.0.0/33
            gateway.trusted-proxies    | 10.0.0
            gateway.proxy-header       | x-real-ip
            admin.port                 | -1
            cluster.host               | 0.0.0.0
            cluster.join               | 127.0.0.1
            cluster.join               | 127.0.0.1:0
            cluster.join-timeout       | 0s
            cluster.private-network    | perhaps
            """)
    void wrongValueIsRefusedWithItsKey(String key, String value) {
        assertRefused(key + " must be", key + "=" + value);
    }

    @Test
    void commaInANumberIsNamed() {
        assertRefused("world.max-speed must be a number without a comma", "world.max-speed=0,5");
        assertRefused("reckoning.heartbeat must be a number without a comma", "reckoning.heartbeat=1,5s");
    }

    @Test
    void unknownKeyIsRefusedWithSuggestions() {
        assertRefused("there is no setting view.radios. Did you mean one of: view.budget", "view.radios=9");
        assertRefused("there is no setting radius. Did you mean view.radius?", "radius=9");
        assertRefused("Did you mean world.max-speed?", "world.maxspeed=8");
        assertRefused("Did you mean world.max-speed?", "view.maxSpeed=8");
        assertRefused("Did you mean admin.port?", "adminport=8");
        assertRefused("Did you mean one of: admin.port, cluster.port, gateway.port", "port=8");
        assertRefused("Did you mean one of: admin.port, cluster.port, gateway.port", "node.port=8");
        assertRefused("there is no setting colour. The settings are: admin.host", "colour=red");
        assertRefused("expected KEY=VALUE", "view.radius");
    }

    @Test
    void valuesThatContradictEachOtherAreRefusedWithBothKeys() {
        assertRefused("reckoning.threshold (2 m) must be less than verify.allowance", "reckoning.threshold=2");
        assertRefused("world.zone-size must be at least 252 m with this view.radius", "view.radius=1km");
    }

    @Test
    void unitsAreConvertedAndTheLastAssignmentWins() throws SettingsException {
        WorldConfig config = read(
                        "view.radius=1",
                        "plesio.View.RADIUS = 0.1 km",
                        "view.margin=250cm",
                        "view.budget=2KiB",
                        "verify.max_age=1.5s",
                        "view.latency-target=0")
                .worldConfig();

        assertThat(config.info().viewRadiusM()).isEqualTo(100);
        assertThat(config.info().viewMarginM()).isEqualTo(2.5);
        assertThat(config.info().viewBudgetBytesPerS()).isEqualTo(2048);
        assertThat(config.info().rules().maxAgeMs()).isEqualTo(1500);
        assertThat(config.latencyTargetMs()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "gateway.host,0.0.0.0,login.guests,true",
        "gateway.host,0.0.0.0,login.key,0123456789abcdef0123456789abcdef",
        "gateway.host,::,login.guests,true",
        "gateway.host,192.0.2.1,login.guests,true",
        "admin.host,0.0.0.0,admin.token,secret",
        "cluster.host,192.0.2.1,cluster.private-network,true"
    })
    void hostBeyondLoopbackIsRefusedUntilItsGuardIsSet(String key, String host, String guard, String value) {
        assertThatThrownBy(() -> read(key + "=" + host)).hasMessageContainingAll(key + " is not loopback", guard);
        assertThatCode(() -> read(key + "=" + host, guard + "=" + value, "store.url=jdbc:postgresql:plesio"))
                .doesNotThrowAnyException();
    }

    @Test
    void loopbackBehindAProxyIsNotLoopback() {
        assertRefused("gateway.trusted-proxies is set, so say who may log in", "gateway.trusted-proxies=127.0.0.1");
    }

    @Test
    void invalidProxySettingsAreRefused() {
        assertRefused("any client could claim any address", "gateway.trusted-proxies=0.0.0.0/0");
        assertRefused("List the load balancers in gateway.trusted-proxies", "gateway.proxy-header=proxy-protocol");
    }

    @Test
    void keyRefusesGuestsUnlessTheyAreEnabled() throws SettingsException {
        assertThat(read().credentials().admitsGuests()).isTrue();
        assertThat(read(KEY).credentials().admitsGuests()).isFalse();
        assertThat(read(KEY, "login.guests=yes").credentials().admitsGuests()).isTrue();
    }

    @Test
    void unencryptedTokensCauseAWarning() throws SettingsException {
        assertThat(read(KEY, "gateway.host=0.0.0.0").warnings())
                .singleElement()
                .asString()
                .contains("unencrypted");
        assertThat(read(KEY, "gateway.host=0.0.0.0", "gateway.trusted-proxies=10.0.0.0/24")
                        .warnings())
                .isEmpty();
        assertThat(read(KEY).warnings()).isEmpty();
    }

    @Test
    void blankAdminTokenIsNoGuard() {
        assertThatThrownBy(() -> read("admin.host=0.0.0.0", "admin.token= ")).hasMessageContaining("set admin.token");
    }

    @Test
    void nodesOnSeveralHostsAreRefusedAnSqliteFile() {
        assertThatThrownBy(() -> read("cluster.host=192.0.2.1", "cluster.private-network=true"))
                .hasMessageContainingAll("cannot share an SQLite file", "Set store.url");
    }

    @Test
    void nodeThatNobodyCouldLogInToIsRefused() {
        assertRefused("login.guests is false", "login.guests=false");
    }

    @Test
    void spellingsOfOneHostBecomeOne() throws SettingsException {
        NetworkSettings network = read(
                        "gateway.host=[::1]", "cluster.host=LocalHost", "cluster.join=localhost:9, [::1]:8")
                .network();

        assertThat(network.gateway()).hasToString("[::1]:7777");
        assertThat(network.cluster().host()).isEqualTo("127.0.0.1");
        assertThat(network.join()).containsExactly(new Endpoint("127.0.0.1", 9), new Endpoint("::1", 8));
    }

    @Test
    void printedSettingsLeaveTheTokenOut() throws SettingsException {
        assertThat(read("admin.token=hunter2").toString())
                .contains("admin 127.0.0.1")
                .doesNotContain("hunter2");
    }

    @Test
    void everySettingsFileInConfigLoads(@TempDir Path folder) throws IOException, SettingsException {
        TestCa testCa = new TestCa(folder);
        TestCa.Pair own = testCa.issue("node", TestCa.LOOPBACK);
        List<String> secrets = List.of(
                KEY,
                "admin.token=secret",
                "gateway.tls.certificate=" + own.certificate(),
                "gateway.tls.key=" + own.key(),
                "cluster.tls.certificate=" + own.certificate(),
                "cluster.tls.key=" + own.key(),
                "cluster.tls.ca=" + testCa.certificate(),
                "game=");
        Map<String, Integer> nodesToJoin = new HashMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(ROOT.resolve("config"), "*.conf")) {
            for (Path file : files) {
                Settings settings = Settings.read(file, secrets);
                nodesToJoin.put(
                        file.getFileName().toString(), settings.network().join().size());
            }
        }
        assertThat(nodesToJoin)
                .isEqualTo(Map.of(
                        "container.conf",
                        0,
                        "single-node.conf",
                        0,
                        "local-cluster.conf",
                        3,
                        "production-cluster.conf",
                        3));
    }

    private static void assertRefused(String message, String assignment) {
        assertThatThrownBy(() -> read(assignment))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(message);
    }

    /** On flat ground, which is quick to make, and without any secret from the environment. */
    public static Settings read(String... assignments) throws SettingsException {
        return Settings.read(
                null,
                Stream.concat(
                                Stream.of(
                                        "world.size=64",
                                        "admin.token=",
                                        "login.key=",
                                        "login.old-keys=",
                                        "store.url=",
                                        "store.password="),
                                Stream.of(assignments))
                        .toList());
    }
}
