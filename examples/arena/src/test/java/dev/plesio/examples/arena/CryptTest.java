package dev.plesio.examples.arena;

import static dev.plesio.examples.arena.Stories.act;
import static dev.plesio.examples.arena.Stories.await;
import static dev.plesio.examples.arena.Stories.heard;
import static dev.plesio.examples.arena.Stories.inView;
import static dev.plesio.examples.arena.Stories.joinParty;
import static dev.plesio.examples.arena.Stories.slay;
import static dev.plesio.examples.arena.Stories.walk;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Replica;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Herald;
import dev.plesio.examples.arena.v1.Lever;
import dev.plesio.examples.arena.v1.Pull;
import dev.plesio.examples.arena.v1.Wolf;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.SimPlayer;
import dev.plesio.testkit.sim.Simulation;
import java.util.List;
import org.junit.jupiter.api.Test;

/** On Saltmere, from its North Barrow. */
class CryptTest {
    private static final Setup SALTMERE = Setup.DEFAULT
            .playing(new Arena())
            .with("world.map=../../zone-server/src/main/resources/dev/plesio/server/maps/saltmere.tmx");
    private static final Vec3 DOORSTEP = Vec3.of(237.5, 185);
    private static final Vec3 DOOR = Vec3.of(237.5, 183.5);
    private static final Vec3 PORTAL = Vec3.of(237.5, 180);

    @Test
    void leverOpensTheDoorForAWhile() {
        SALTMERE.run(1, sim -> {
            SimPlayer ann = sim.join("ann", DOORSTEP);
            SimPlayer far = sim.join("far", DOORSTEP.plus(Vec3.of(-5, 0)));
            sim.run(ofSeconds(1));
            assertThat(act(sim, far, Pull.getDefaultInstance()).reason()).isEqualTo("out of reach");
            assertThat(isOpenTo(far)).isFalse();

            act(sim, ann, Pull.getDefaultInstance());
            sim.run(ofSeconds(5));
            assertThat(isOpenTo(far)).isTrue();

            sim.run(ofSeconds(2));
            assertThat(isOpenTo(far)).isFalse();
        });
    }

    @Test
    void eachPartyHasACryptOfItsOwn() {
        SALTMERE.run(2, sim -> {
            SimPlayer ann = sim.join("ann", DOORSTEP);
            SimPlayer bob = sim.join("bob", DOORSTEP);
            SimPlayer loner = sim.join("loner", DOORSTEP);
            joinParty(sim, ann, "red");
            joinParty(sim, bob, "red");

            List.of(ann, bob, loner).forEach(player -> enterCrypt(sim, player));
            sim.run(ofSeconds(1));

            assertThat(inView(ann, Fighter.class)).extracting(Replica::id).containsExactly(bob.id());
            assertThat(inView(loner, Fighter.class)).isEmpty();
            assertThat(inView(loner, Wolf.class)).hasSize(3);
        });
    }

    @Test
    void fighterWhoSlaysTheBossIsHeraldedAndFindsTheWayHome() {
        SALTMERE.with("game-settings.strike-damage=1000").run(1, sim -> {
            SimPlayer ann = sim.join("ann", DOORSTEP);
            List<Herald> news = heard(sim.join("far", Vec3.of(228, 261)), Herald.class);
            enterCrypt(sim, ann);

            walk(sim, ann, Vec3.of(12, 26));
            slay(sim, ann, 2);
            sim.run(ofSeconds(3));
            walk(sim, ann, Vec3.of(12, 17));
            act(sim, ann, Pull.getDefaultInstance());
            sim.run(ofSeconds(1));
            walk(sim, ann, Vec3.of(12, 12));
            slay(sim, ann, 3);
            sim.run(ofSeconds(1));
            ann.walk(Vec3.of(12, 6), Vec3.of(12, 2));
            sim.runUntil(() -> !ann.client().worldKey().isInstance());

            assertThat(news).extracting(Herald::getText).containsExactly("ann has slain Greyfang");
            assertThat(ann.position().distanceTo(DOORSTEP)).isLessThan(0.5);
            assertThat(ann.experience().corrections()).isEmpty();
        });
    }

    private static void enterCrypt(Simulation sim, SimPlayer player) {
        await(sim, player, Lever.class);
        act(sim, player, Pull.getDefaultInstance());
        sim.runUntil(() -> isOpenTo(player));
        player.walk(PORTAL);
        sim.runUntil(() -> player.client().worldKey().map().equals("crypt"));
        player.stop();
    }

    private static boolean isOpenTo(SimPlayer player) {
        return player.client().world().orElseThrow().terrain().isOpen(DOOR);
    }
}
