package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Client;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.game.Admission;
import dev.plesio.game.Game;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.sample.Step;
import dev.plesio.server.sample.Trail;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Two nodes of one cluster whose game has another oldest client version, which its login rule also gives to the player.
 */
class ResumeUnderOtherRulesTest {
    private static final Game GATED = rules -> {
        Trail oldest = rules.settings(Trail.getDefaultInstance());
        rules.players(Trail.class)
                .on(
                        Step.class,
                        (zone, player, step) -> player.setState(player.state(Trail.class).toBuilder()
                                .addNumbers(step.getNumber())
                                .build()));
        rules.onLogin(login -> Integer.parseInt(login.clientVersion()) < oldest.getNumbers(0)
                ? Admission.refuse("update your client")
                : Admission.as(login.account())
                        .with(Step.newBuilder().setNumber(oldest.getNumbers(0)).build()));
    };

    @Test
    void resumeOnANodeWithOtherGameSettingsRunsItsLoginRule() throws Exception {
        try (Node lenient = Nodes.bind(GATED, "login.linger=10m", "game-settings.numbers=1")) {
            lenient.join();
            try (Node strict = Nodes.bind(
                            GATED,
                            "login.linger=10m",
                            "game-settings.numbers=2",
                            "cluster.join=" + lenient.clusterAddress());
                    TestClients testClients = new TestClients()) {
                strict.join();
                Client outdated;
                Client current;
                try (CuttableLink cuttableLink = new CuttableLink(lenient);
                        CuttableLink other = new CuttableLink(lenient)) {
                    outdated = testClients.enter(
                            List.of(cuttableLink.playUrl(), strict.playUrl()),
                            Login.guest("ann").clientVersion("1"),
                            Listener.NONE);
                    current = testClients.enter(
                            List.of(other.playUrl(), strict.playUrl()),
                            Login.guest("bob").clientVersion("2"),
                            Listener.NONE);
                }

                testClients.playUntil(
                        "the outdated client is refused, and the other has what both rules gave",
                        () -> outdated.disconnectCause().isPresent()
                                && current.avatar()
                                        .flatMap(avatar -> avatar.state().as(Trail.class))
                                        .filter(trail -> trail.getNumbersList().equals(List.of(1, 2)))
                                        .isPresent());

                assertThat(outdated.disconnectCause().orElseThrow().farewell())
                        .contains(Farewell.FAREWELL_LOGIN_REFUSED);
                assertThat(outdated.disconnectCause().orElseThrow().detail()).contains("update your client");
            }
        }
    }
}
