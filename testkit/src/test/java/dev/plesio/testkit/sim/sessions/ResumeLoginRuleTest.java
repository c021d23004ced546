package dev.plesio.testkit.sim.sessions;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.privateText;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.plesio.client.Disconnect;
import dev.plesio.client.Login;
import dev.plesio.game.Admission;
import dev.plesio.game.LoginRequest;
import dev.plesio.game.Rules;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.testkit.scripted.PrivateText;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** When a resume runs the game's login rule again, and what the rule then sees and decides. */
class ResumeLoginRuleTest {
    private static final Map<String, Object> CLAIMS =
            Map.of("rank", 7L, "share", 0.5, "staff", true, "roles", List.of("gm", Map.of("realm", "é")));

    private final List<LoginRequest> asked = new ArrayList<>();
    private final List<String> loginMessages = new ArrayList<>();

    /** The rank comes from the token, and is not saved. */
    private final Rules.LoginRule ranking =
            login -> Admission.as(login.payload(PrivateText.class).orElseThrow().getText())
                    .with(privateText(String.valueOf(login.claims().get("rank"))));

    @Test
    void resumeAfterARestartRunsTheRuleAgainWithTheLoginsClaims() {
        setup(ranking).run(10, sim -> {
            SimPlayer ann = join(sim);
            long id = ann.id();

            sim.restart(ofSeconds(10));
            sim.setFaults(NetworkFaults.HARSH);
            awaitResume(sim, ann);
            sim.settle();

            assertThat(ann.id()).isEqualTo(id);
            assertThat(loginMessages).containsExactly("7", "7");
            assertThat(asked).extracting(LoginRequest::isResume).containsExactly(false, true);
            assertThat(asked.get(1).claims()).isEqualTo(CLAIMS);
            assertThat(asked.get(1).account()).isEqualTo("ann");
            assertThat(asked.get(1).characters()).containsExactly("Aria");
        });
    }

    @Test
    void resumeRunsTheRuleAgainAfterACrashHasLostTheAvatar() {
        setup(ranking).run(5, sim -> {
            SimPlayer ann = join(sim);
            long id = ann.id();
            ann.link().cut(ofSeconds(2));
            sim.run(ofSeconds(1));

            sim.crashZone(sim.owned(id).orElseThrow().zone());
            sim.crashPlayer(id);
            awaitResume(sim, ann);
            sim.settle();

            assertThat(loginMessages).containsExactly("7", "7");
        });
    }

    @Test
    void versionGateOfTheRestartedGameRefusesTheResume() {
        setup(ranking).run(2, sim -> {
            SimPlayer ann = join(sim);

            sim.restart(ofSeconds(10), setup(login -> Admission.refuse("update from " + login.clientVersion())));

            Disconnect end = awaitEnd(sim, ann);
            assertThat(end.farewell()).contains(Farewell.FAREWELL_LOGIN_REFUSED);
            assertThat(end.toString()).contains("update from 1.4");
            assertThat(sim.owned()).isEmpty();
        });
    }

    @Test
    void resumeIsOverIfTheRuleNowChoosesAnotherCharacter() {
        setup(ranking).run(1, sim -> {
            SimPlayer ann = join(sim);

            sim.restart(ofSeconds(10), setup(login -> Admission.as("Other").with(privateText("99"))));

            assertThat(awaitEnd(sim, ann).farewell()).contains(Farewell.FAREWELL_EXPIRED);
            assertThat(loginMessages).containsExactly("7");
        });
    }

    @Test
    void helloThatHasOnlyTheTicketKeepsTheLoginsVersionAndPayload() {
        setup(ranking).run(1, sim -> {
            SimPlayer ann = join(sim);
            ann.link().alterUp(bytes -> {
                ClientFrame.Builder frame =
                        Prototypes.parse(ClientFrame.class, ByteString.copyFrom(bytes)).orElseThrow().toBuilder();
                if (frame.hasHello()) {
                    frame.getHelloBuilder().clearClientVersion().clearPayload();
                }
                return frame.build().toByteArray();
            });

            sim.restart(ofSeconds(10));
            awaitResume(sim, ann);

            assertThat(asked).extracting(LoginRequest::clientVersion).containsExactly("1.4", "1.4");
        });
    }

    @Test
    void resumeOfAnAvatarInTheWorldUnderTheSameRulesNeedsNeitherTheRuleNorTheStore() {
        setup(ranking).run(2, sim -> {
            SimPlayer ann = join(sim);
            sim.setStoreUnavailable(true);

            ann.link().cut(Duration.ZERO);
            awaitResume(sim, ann);

            assertThat(asked).hasSize(1);
            assertThat(loginMessages).containsExactly("7");
        });
    }

    private Setup setup(Rules.LoginRule rule) {
        return Setup.DEFAULT.playing(rules -> {
            rules.players(Ranger.class)
                    .on(PrivateText.class, (zone, player, privateText) -> loginMessages.add(privateText.getText()));
            rules.onLogin(login -> {
                asked.add(login);
                return rule.admit(login);
            });
        });
    }

    private SimPlayer join(Simulation sim) {
        asked.clear();
        loginMessages.clear();
        SimPlayer ann = sim.join(
                "ann",
                Login.token(() -> sim.token("ann", CLAIMS)).clientVersion("1.4").payload(privateText("Aria")));
        ann.link().setReconnectAllowed(true);
        sim.run(ofSeconds(1));
        return ann;
    }

    private static void awaitResume(Simulation sim, SimPlayer player) {
        sim.runUntil(() -> player.client().isInterrupted());
        sim.runUntil(() -> !player.client().isInterrupted());
        assertThat(player.client().disconnectCause()).isEmpty();
    }

    private static Disconnect awaitEnd(Simulation sim, SimPlayer player) {
        sim.runUntil(() -> player.client().disconnectCause().isPresent());
        return player.client().disconnectCause().orElseThrow();
    }
}
