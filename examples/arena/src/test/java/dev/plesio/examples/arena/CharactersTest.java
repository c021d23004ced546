package dev.plesio.examples.arena;

import static dev.plesio.examples.arena.economy.Inventory.GOLD;
import static dev.plesio.examples.arena.economy.Inventory.POTIONS;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Login;
import dev.plesio.examples.arena.common.Points;
import dev.plesio.examples.arena.v1.Buy;
import dev.plesio.examples.arena.v1.Choice;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Hit;
import dev.plesio.examples.arena.v1.JoinParty;
import dev.plesio.examples.arena.v1.Kill;
import dev.plesio.examples.arena.v1.Ware;
import dev.plesio.game.Place;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CharactersTest {
    private static final TestSetup ARENA = TestWorld.of(new Arena());

    @Test
    void accountChoosesAmongItsCharactersUpToALimit() {
        ARENA.set("game-settings.max-characters=2").run(world -> {
            TestPlayer ada = world.join(choosing("ann", "Ada"));
            TestPlayer bea = world.join(choosing("ann", "Bea's \"🐺\""));

            assertThat(bea.id()).isNotEqualTo(ada.id());
            assertThat(bea.state(Fighter.class).getName()).isEqualTo("Bea's \"🐺\"");
            assertThat(ada.exists()).isFalse();
            assertThat(world.refusalOf(choosing("ann", "Cat")).detail()).contains("no room", "Ada");
            assertThat(world.join(choosing("ann", " ADA ")).id()).isEqualTo(ada.id());
            assertThat(world.join("ann").id()).isEqualTo(ada.id());
            assertThat(world.join(choosing("bob", "Ada")).id()).isNotEqualTo(ada.id());
            assertThat(world.refusalOf(choosing("bob", " ")).detail()).contains("a character's name has");
        });
    }

    @Test
    void fighterComesBackAsItLeftAndGetsStartingItemsOnlyOnce() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(20, 20));
            ann.act(JoinParty.newBuilder().setName("red").build());
            ann.act(Buy.newBuilder().setWare(Ware.WARE_SWORD).build());
            ann.walkTo(Vec3.of(30, 20));
            ann.arrange((zone, self) -> {
                zone.send(self, Kill.getDefaultInstance());
                zone.send(self, Hit.newBuilder().setDamage(60).build());
            });
            Holdings held = ann.holdings();

            world.restart(ofSeconds(60));
            TestPlayer back = world.join("ann");

            Fighter fighter = back.state(Fighter.class);
            assertThat(back.position().distanceTo(Vec3.of(30, 20))).isLessThan(0.1);
            assertThat(fighter.getKills()).isEqualTo(1);
            assertThat(fighter.getHealth()).isBetween(40, 50);
            assertThat(fighter.getVisits()).isEqualTo(2);
            assertThat(fighter.getParty()).isEmpty();
            assertThat(held.stacks()).isEqualTo(Map.of(GOLD, 60L, POTIONS, 1L));
            assertThat(back.client().holdings()).isEqualTo(held);
        });
    }

    @Test
    void loggingOutDoesNotAvoidDeath() {
        ARENA.set("game-settings.revive-seconds=10").run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(20, 20));
            ann.walkTo(Vec3.of(30, 20));
            kill(ann);
            ann.leave();

            TestPlayer back = world.join("ann");
            assertThat(back.state(Fighter.class).getHealth()).isZero();
            assertThat(back.client().avatar().orElseThrow().maxSpeed()).isLessThan(0.1);

            world.run(ofSeconds(10));
            assertThat(back.state(Fighter.class).getHealth()).isEqualTo(100);
            assertThat(back.position()).isEqualTo(Vec3.of(20, 20));
            assertThat(back.holdings().count(GOLD)).isEqualTo(50);
        });
    }

    @Test
    void fighterWhoseHomeIsNoLongerOnTheMapRespawnsAtASpawnPoint() {
        Vec3 gate = Vec3.of(50, 50);
        ARENA.onFlatGround(new Place("Gate", "spawn", gate, 0, 0, Map.of())).run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(20, 20));
            ann.arrange((zone, self) -> self.setState(self.state(Fighter.class).toBuilder()
                    .setHome(Points.of(Vec3.of(9_000, 20)))
                    .build()));

            kill(ann);
            world.run(ofSeconds(4));

            assertThat(ann.position()).isEqualTo(gate);
        });
    }

    static void kill(TestPlayer player) {
        player.arrange((zone, self) ->
                zone.send(self, Hit.newBuilder().setDamage(1_000).build()));
    }

    private static Login choosing(String account, String character) {
        return Login.guest(account)
                .payload(Choice.newBuilder().setCharacter(character).build());
    }
}
