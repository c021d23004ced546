package dev.plesio.examples.arena;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.examples.arena.v1.Herald;
import dev.plesio.examples.arena.v1.JoinParty;
import dev.plesio.examples.arena.v1.Pull;
import dev.plesio.examples.arena.v1.Wolf;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestNpc;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import java.util.List;
import org.junit.jupiter.api.Test;

/** These tests run on the demo map, at its North Barrow. */
class CryptTest {
    private static final TestSetup SALTMERE = TestWorld.of(new Arena())
            .set("world.map=../../zone-server/src/main/resources/dev/plesio/server/maps/saltmere.tmx");
    private static final Vec3 DOORSTEP = Vec3.of(237.5, 185);
    private static final Vec3 DOOR = Vec3.of(237.5, 183.5);
    private static final Vec3 PORTAL = Vec3.of(237.5, 178);

    @Test
    void leverOpensTheDoorForAWhile() {
        SALTMERE.run(world -> {
            TestPlayer ann = world.join("ann", DOORSTEP);
            TestPlayer far = world.join("far", Vec3.of(232, 185));
            assertThat(far.act(Pull.getDefaultInstance()).reason()).isEqualTo("out of reach");
            assertThat(isOpenTo(far)).isFalse();

            ann.act(Pull.getDefaultInstance());
            world.run(ofSeconds(5));
            assertThat(isOpenTo(far)).isTrue();

            world.run(ofSeconds(2));
            assertThat(isOpenTo(far)).isFalse();
        });
    }

    @Test
    void eachPartyHasACryptOfItsOwn() {
        SALTMERE.run(world -> {
            TestPlayer ann = world.join("ann", DOORSTEP);
            TestPlayer bob = world.join("bob", DOORSTEP);
            TestPlayer loner = world.join("loner", DOORSTEP);
            ann.act(JoinParty.newBuilder().setName("red").build());
            bob.act(JoinParty.newBuilder().setName("red").build());

            List.of(ann, bob, loner).forEach(player -> passDoor(world, player, PORTAL));

            assertThat(ann.world().map()).isEqualTo("crypt");
            assertThat(ann.world()).isEqualTo(bob.world()).isNotEqualTo(loner.world());
            assertThat(wolvesWith(world, ann)).hasSize(3);
            assertThat(wolvesWith(world, loner)).hasSize(3);
        });
    }

    @Test
    void bossKillIsAnnouncedAndTheExitPortalLeadsHome() {
        SALTMERE.set("game-settings.strike-damage=1000").run(world -> {
            TestPlayer ann = world.join("ann", DOORSTEP);
            TestPlayer far = world.join("far", Vec3.of(228, 261));
            passDoor(world, ann, PORTAL);
            wolvesWith(world, ann).stream()
                    .filter(wolf -> wolf.state(Wolf.class).getName().isEmpty())
                    .forEach(guard -> guard.arrange((zone, wolf) -> wolf.remove()));

            ann.walkTo(Vec3.of(12, 17));
            passDoor(world, ann, Vec3.of(12, 12));
            WolvesTest.kill(world, ann, wolvesWith(world, ann).get(0));
            ann.walkTo(Vec3.of(12, 1.5));

            assertThat(far.received(Herald.class))
                    .extracting(Herald::getText)
                    .containsExactly("ann has slain Greyfang");
            assertThat(ann.world()).isEqualTo(far.world());
            assertThat(ann.position()).isEqualTo(DOORSTEP);
        });
    }

    private static void passDoor(TestWorld world, TestPlayer player, Vec3 beyond) {
        player.act(Pull.getDefaultInstance());
        world.run(ofMillis(500));
        player.walkTo(beyond);
    }

    private static List<TestNpc> wolvesWith(TestWorld world, TestPlayer player) {
        return world.npcs(Wolf.class).stream()
                .filter(wolf -> wolf.world().equals(player.world()))
                .toList();
    }

    private static boolean isOpenTo(TestPlayer player) {
        return player.client().world().orElseThrow().terrain().isOpen(DOOR);
    }
}
