package dev.plesio.examples.arena;

import static dev.plesio.client.Action.Status.ACCEPTED;
import static dev.plesio.client.Action.Status.REFUSED;
import static dev.plesio.examples.arena.economy.Inventory.GOLD;
import static dev.plesio.examples.arena.economy.Inventory.POTIONS;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.examples.arena.common.Points;
import dev.plesio.examples.arena.v1.Buy;
import dev.plesio.examples.arena.v1.Drink;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Hit;
import dev.plesio.examples.arena.v1.Sell;
import dev.plesio.examples.arena.v1.Strike;
import dev.plesio.examples.arena.v1.Sword;
import dev.plesio.examples.arena.v1.Ware;
import dev.plesio.examples.arena.v1.Wolf;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestNpc;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The shop, and the effects of what it sells. A new character has 100 gold and a potion. */
class ShopTest {
    private static final TestSetup ARENA = TestWorld.of(new Arena());
    private static final Buy SWORD = Buy.newBuilder().setWare(Ware.WARE_SWORD).build();
    private static final Buy POTION = Buy.newBuilder().setWare(Ware.WARE_POTION).build();

    @Test
    void shopSellsForAsLongAsTheGoldLastsHoweverFastItIsAsked() {
        ARENA.seeds(2).run(world -> {
            TestPlayer ann = world.join("ann");
            world.setLossy(true);

            List<Action> orders = Stream.of(SWORD, SWORD, SWORD, POTION)
                    .map(ann.client().messages()::send)
                    .toList();

            assertThat(orders).map(order -> ann.await(order).reason()).containsExactly("", "", "not enough gold", "");
            assertThat(ann.holdings().stacks()).isEqualTo(Map.of(GOLD, 10L, POTIONS, 2L));
            assertThat(ann.holdings().items())
                    .map(item -> item.as(Sword.class).orElseThrow().getMadeFor())
                    .containsExactly("ann", "ann");
        });
    }

    @Test
    void shopBuysASwordBackOnceAndOnlyFromItsOwner() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann");
            Sell sell = Sell.newBuilder().setSword(buySword(ann)).build();
            assertThat(world.join("bob").act(sell).reason()).isEqualTo("you have no such sword");

            List<Action> sales =
                    Stream.of(sell, sell).map(ann.client().messages()::send).toList();

            assertThat(sales).map(sale -> ann.await(sale).status()).containsExactly(ACCEPTED, REFUSED);
            assertThat(ann.holdings().count(GOLD)).isEqualTo(80);
            assertThat(ann.holdings().items()).isEmpty();
        });
    }

    @Test
    void shopRefusesUnknownWaresAndDeadPlayers() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann");
            assertThat(ann.act(Buy.newBuilder().setWareValue(99).build()).reason())
                    .isEqualTo("the shop has no such thing");

            CharactersTest.kill(ann);
            assertThat(ann.act(POTION).reason()).isEqualTo("you are dead");
            assertThat(ann.act(Drink.getDefaultInstance()).reason()).isEqualTo("you are dead");
        });
    }

    @Test
    void potionHealsTheHurtAndIsUsedUp() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann");
            Drink drink = Drink.getDefaultInstance();
            assertThat(ann.act(drink).reason()).isEqualTo("you are not hurt");

            hurt(ann);
            assertThat(ann.act(drink).status()).isEqualTo(ACCEPTED);
            assertThat(ann.state(Fighter.class).getHealth()).isEqualTo(100);

            hurt(ann);
            assertThat(ann.act(drink).reason()).isEqualTo("not enough potions");
            assertThat(ann.state(Fighter.class).getHealth()).isLessThan(50);
        });
    }

    @Test
    void swordAddsItsDamageBonusToAStrike() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(20, 20));
            buySword(ann);
            TestNpc wolf = world.spawn(
                    Wolf.newBuilder()
                            .setHealth(60)
                            .setHome(Points.of(ann.position()))
                            .build(),
                    Vec3.of(21, 20));

            ann.act(Strike.newBuilder().setTarget(wolf.id()).build());
            world.run(ofMillis(200));

            assertThat(wolf.state(Wolf.class).getHealth()).isEqualTo(35);
        });
    }

    /** Buys a sword for 40 gold, and returns the item's id. */
    static long buySword(TestPlayer player) {
        player.act(SWORD);
        return player.holdings().items().get(0).id();
    }

    private static void hurt(TestPlayer player) {
        player.arrange(
                (zone, self) -> zone.send(self, Hit.newBuilder().setDamage(70).build()));
    }
}
