package dev.plesio.testkit.sim.sessions;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.privateText;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Client;
import dev.plesio.client.Login;
import dev.plesio.game.Admission;
import dev.plesio.game.LoginRequest;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.testkit.scripted.PrivateText;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.cluster.RuleFailureRecorder;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Accounts and their characters: who may log in, as which character, and how many at once. */
class LoginsTest {
    private static final Vec3 HOME = Vec3.of(60, 60);

    private final ScriptedGame game = new ScriptedGame();

    /** Each login names its character in its payload. */
    private final Setup choosing = game.setup(kinds -> kinds.rules()
            .onLogin(login ->
                    Admission.as(login.payload(PrivateText.class).orElseThrow().getText())));

    @Test
    void oneAccountOnTwoNodesAtOnceHasOneAvatarAndTheLoserIsToldWhy() {
        Setup.DEFAULT.run(30, sim -> {
            sim.setFaults(NetworkFaults.HARSH);
            List<SimPlayer> twins =
                    List.of(sim.connect("twin", Login.guest("twin")), sim.connect("twin", Login.guest("twin")));
            sim.run(ofSeconds(5));
            sim.settle();

            assertOneWon(twins);
            assertThat(sim.owned()).hasSize(1);
        });
    }

    @Test
    void oneAccountHasOneAvatarEvenIfItsLoginsChooseDifferentCharacters() {
        choosing.run(30, sim -> {
            sim.setFaults(NetworkFaults.HARSH);
            List<SimPlayer> twins =
                    List.of(sim.connect("ann", as("twin", "ann")), sim.connect("bob", as("twin", "bob")));
            sim.run(ofSeconds(5));
            sim.settle();

            assertOneWon(twins);
            assertThat(sim.owned()).hasSize(1);
        });
    }

    @Test
    void loginThatMayChooseItsPlaceGetsANewAvatarThere() {
        Setup.DEFAULT.run(20, sim -> {
            SimPlayer first = sim.join("twin", HOME);
            sim.setFaults(NetworkFaults.HARSH);
            SimPlayer second = sim.join("twin", Vec3.of(300, 300));
            sim.settle();

            assertOneWon(List.of(first, second));
            assertThat(second.position()).isEqualTo(Vec3.of(300, 300));
        });
    }

    @Test
    void loginRuleSeesAllThatIsKnownAndItsMessageComesAfterTheJoin() {
        List<LoginRequest> seen = new ArrayList<>();
        Setup setup = game.setup(kinds -> {
            kinds.rules().onLogin(login -> {
                seen.add(login);
                return Admission.as(
                                login.payload(PrivateText.class).orElseThrow().getText())
                        .with(privateText("admin"));
            });
            kinds.rules().onJoin((zone, player) -> game.log.add(player.name() + " joins"));
            kinds.rangers().on(PrivateText.class, (zone, player, privateText) -> game.log.add(privateText.getText()));
        });
        setup.run(1, sim -> {
            String token = sim.token("u-7", Map.of("tier", "gold"));
            long ann = sim.join("ann", Login.token(() -> token).payload(privateText("ann")))
                    .id();
            long bob = sim.join(
                            "bob",
                            Login.token(() -> token).payload(privateText("bob")).clientVersion("1.4"))
                    .id();
            long again = sim.join("ann", Login.token(() -> token).payload(privateText("ann")))
                    .id();
            long guest = sim.join("ann", as("u-7", "ann")).id();

            assertThat(again).isEqualTo(ann).isNotEqualTo(bob).isNotEqualTo(guest);
            assertThat(game.log).startsWith("ann joins", "admin", "bob joins", "admin");
            assertThat(seen)
                    .map(LoginRequest::characters)
                    .containsExactly(List.of(), List.of("ann"), List.of("ann", "bob"), List.of());
            assertThat(seen.get(1))
                    .returns("u-7", LoginRequest::account)
                    .returns(false, LoginRequest::isGuest)
                    .returns(Map.of("tier", "gold"), LoginRequest::claims)
                    .returns("1.4", LoginRequest::clientVersion)
                    .returns("127.0.0.1", LoginRequest::address);
            assertThat(seen.get(1).toString()).doesNotContain(token);
        });
    }

    @Test
    void refusalsNameTheirCause() {
        Setup setup = game.setup(kinds -> kinds.rules()
                .onLogin(login -> login.clientVersion().equals("old")
                        ? Admission.refuse("update your client")
                        : Admission.as(
                                login.payload(PrivateText.class).orElseThrow().getText())));
        setup.run(1, 1, new RuleFailureRecorder(), sim -> {
            assertThat(refusal(sim, as("ann", "ann").clientVersion("old"))).contains("update your client");
            assertThat(refusal(sim, Login.guest("ann"))).contains("login rule has failed");
            assertThat(refusal(sim, as("ann", "a\0b"))).contains("a character's name has 1 to 64");
            assertThat(refusal(sim, Login.token(() -> "made up"))).contains("has not issued that token");
            assertThat(sim.owned()).isEmpty();
        });
    }

    @Test
    void loginIsRefusedAsUnavailableWhileTheDatabaseIsUnavailable() {
        Setup.DEFAULT.run(1, sim -> {
            sim.setStoreUnavailable(true);
            SimPlayer ann = sim.connect("ann", HOME);
            sim.settle();

            assertThat(ann.client().disconnectCause().orElseThrow().farewell()).contains(Farewell.FAREWELL_UNAVAILABLE);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"O'Brien \"the\" `Bold`", "🐉 Ёжик 語", "x'); DROP TABLE accounts; --", "%s {} ${x} \\"})
    void oddNameComesBackUnchanged(String name) {
        List<List<String>> characters = new ArrayList<>();
        Setup setup = game.setup(kinds -> kinds.rules().onLogin(login -> {
            characters.add(login.characters());
            return Admission.as(login.characters().stream().findFirst().orElse(name));
        }));
        setup.run(1, sim -> {
            long id = sim.join(name, Login.guest(name)).id();
            sim.restart(Duration.ZERO);
            SimPlayer back = sim.join(name, Login.guest(name));

            assertThat(characters).containsExactly(List.of(), List.of(name));
            assertThat(back.id()).isEqualTo(id);
            assertThat(game.<String>query(sim, back, (zone, player) -> player.name()))
                    .isEqualTo(name);
        });
    }

    private static Login as(String account, String character) {
        return Login.guest(account).payload(privateText(character));
    }

    private static String refusal(Simulation sim, Login login) {
        Client client = sim.connect("nobody", login).client();
        sim.runUntil(() -> client.disconnectCause().isPresent());
        assertThat(client.disconnectCause().orElseThrow().farewell()).contains(Farewell.FAREWELL_LOGIN_REFUSED);
        return client.disconnectCause().orElseThrow().toString();
    }

    private static void assertOneWon(List<SimPlayer> twins) {
        assertThat(twins)
                .filteredOn(twin -> !twin.isPlaying())
                .singleElement()
                .satisfies(loser -> assertThat(
                                loser.client().disconnectCause().orElseThrow().farewell())
                        .contains(Farewell.FAREWELL_REPLACED));
    }
}
