package dev.plesio.examples.arena;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Login;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestWorld;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArenaBotTest {
    @Test
    void botsMakeEveryKindOfTransactionAndFindTheirCharactersAgain() {
        TestWorld.of(new Arena())
                .onFlatGround(new Place("Lair", "den", Vec3.of(128, 60), 0, 0, Map.of("wolves", "6")))
                .set("game-settings.quest-kills=1")
                .run(world -> {
                    IntStream.range(0, 8).forEach(bot -> launch(world, bot));
                    world.runUntil(() -> world.counters()
                            .keySet()
                            .containsAll(Set.of(
                                    "loot_taken",
                                    "potions_drunk",
                                    "shop_purchases",
                                    "shop_sales",
                                    "quests_done",
                                    "offers",
                                    "trades",
                                    "guild_joins",
                                    "guild_deposits",
                                    "guild_withdrawals")));

                    world.restart(ofSeconds(1));
                    launch(world, 0);
                    world.run(ofSeconds(1));

                    assertThat(world.counters())
                            .containsEntry("characters_made", 8L)
                            .containsEntry("characters_returned", 1L);
                });
    }

    private static void launch(TestWorld world, int number) {
        ArenaBot bot = new ArenaBot();
        String account = "bot-" + number;
        Login login = Login.guest(account).payload(bot.loginPayload(account).orElseThrow());
        world.join(login.spawnAt(Vec3.of(121 + 2 * number, 50))).play(bot);
    }
}
