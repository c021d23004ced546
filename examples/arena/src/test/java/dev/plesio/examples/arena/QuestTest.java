package dev.plesio.examples.arena;

import static dev.plesio.client.Action.Status.ACCEPTED;
import static dev.plesio.client.Action.Status.REFUSED;
import static dev.plesio.examples.arena.economy.Inventory.GOLD;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.examples.arena.v1.Claim;
import dev.plesio.examples.arena.v1.Kill;
import dev.plesio.examples.arena.v1.Sword;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QuestTest {
    private static final TestSetup ARENA = TestWorld.of(new Arena()).set("game-settings.quest-kills=2");
    private static final Claim CLAIM = Claim.getDefaultInstance();

    @Test
    void rewardWaitsForTheKills() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann");
            score(ann);
            assertThat(ann.act(CLAIM).reason()).isEqualTo("wolves still to slay: 1");

            score(ann);
            assertThat(ann.act(CLAIM).status()).isEqualTo(ACCEPTED);

            assertThat(ann.holdings().count(GOLD)).isEqualTo(150);
            assertThat(ann.holdings().items())
                    .map(item -> item.as(Sword.class).orElseThrow().getName())
                    .containsExactly("Wolfsbane");
        });
    }

    @Test
    void rewardIsGivenOnceThoughItIsClaimedTwiceAtOnceAndAgainAfterARestart() {
        ARENA.seeds(3).run(world -> {
            TestPlayer ann = world.join("ann");
            score(ann);
            score(ann);
            world.setLossy(true);

            List<Action> claims =
                    Stream.of(CLAIM, CLAIM).map(ann.client().messages()::send).toList();
            assertThat(claims).map(claim -> ann.await(claim).status()).containsExactly(ACCEPTED, REFUSED);

            world.setLossy(false);
            world.restart(ofSeconds(1));
            TestPlayer back = world.join("ann");

            assertThat(back.act(CLAIM).reason()).isEqualTo("you have had the reward");
            assertThat(back.holdings().count(GOLD)).isEqualTo(150);
            assertThat(back.holdings().items()).hasSize(1);
        });
    }

    private static void score(TestPlayer player) {
        player.arrange((zone, self) -> zone.send(self, Kill.getDefaultInstance()));
    }
}
