package dev.plesio.examples.arena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.plesio.examples.arena.economy.Inventory;
import dev.plesio.examples.arena.v1.Grant;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The operator command and the metrics. A new character has 100 gold and a potion. */
class OperatorTest {
    private static final TestSetup ARENA = TestWorld.of(new Arena());

    @Test
    void grantReachesItsCharacterIfItIsWithinTheLimitAndHasANote() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann");
            Grant grant = Grant.newBuilder()
                    .setCharacter(ann.id())
                    .setGold(500)
                    .setPotions(2)
                    .setNote("order 7")
                    .build();

            assertThat(world.command(grant.toBuilder().setGold(-1).build()))
                    .get(STRING)
                    .contains("at most 100000");
            assertThat(world.command(grant.toBuilder().clearNote().build()))
                    .get(STRING)
                    .contains("needs a note");
            assertThat(world.command(grant)).isEmpty();

            assertThat(ann.holdings().stacks()).isEqualTo(Map.of(Inventory.GOLD, 600L, Inventory.POTIONS, 3L));
        });
    }

    @Test
    void deathsAreCountedByTheirVictims() {
        ARENA.run(world -> {
            CharactersTest.kill(world.join("ann"));

            assertThat(world.metric("deaths", Map.of("victim", "fighter"))).isOne();
            assertThat(world.metric("deaths", Map.of("victim", "wolf"))).isZero();
            assertThat(world.metric("hit_damage", Map.of())).isOne();
        });
    }
}
