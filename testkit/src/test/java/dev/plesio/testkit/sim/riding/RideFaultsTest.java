package dev.plesio.testkit.sim.riding;

import static dev.plesio.testkit.sim.riding.Stable.drive;
import static dev.plesio.testkit.sim.riding.Stable.ride;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.TestRules;
import dev.plesio.testkit.sim.client.RawClient;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.stable.Ferry;
import dev.plesio.testkit.stable.Horse;
import dev.plesio.testkit.stable.Mount;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Rides under the simulation's faults. Its final check holds both ends of each ride, and every view, to the truth. */
class RideFaultsTest {
    private static final Vec3 CORNER = Vec3.of(126, 126);

    private final Setup setup = Setup.DEFAULT.playing(new Stable());

    @Test
    void playersWhoMountAndDismountAtRandomAtACornerAgreeWithTheirCarriersAfterAnyFault() {
        setup.run(3, sim -> {
            List<SimPlayer> players = IntStream.range(0, 5)
                    .mapToObj(i -> sim.join("p" + i, CORNER.plus(Vec3.of(i, i))))
                    .toList();
            List<Long> horses = List.of(spawn(sim, Horse.getDefaultInstance()), spawn(sim, Horse.getDefaultInstance()));
            sim.setFaults(NetworkFaults.HARSH);

            for (int turn = 0; turn < 40; turn++) {
                SimPlayer player = players.get(sim.random().nextInt(players.size()));
                long horse = horses.get(sim.random().nextInt(horses.size()));
                long other = players.get(sim.random().nextInt(players.size())).id();
                if (player.isPlaying()) {
                    player.client()
                            .messages()
                            .send(
                                    switch (sim.random().nextInt(3)) {
                                        case 0 -> drive(horse, "saddle");
                                        case 1 -> ride(horse, "pillion");
                                        default -> ride(other, "shoulder");
                                    });
                    player.walk(CORNER.plus(
                            Vec3.of(sim.random().nextInt(-15, 15), sim.random().nextInt(-15, 15))));
                }
                if (turn % 10 == 5) {
                    sim.crashZone(
                            new ZoneKey(sim.random().nextInt(2), sim.random().nextInt(2)));
                } else if (turn % 10 == 9) {
                    sim.crashPlayer(player.id());
                }
                sim.run(Duration.ofMillis(700));
            }
            sim.setFaults(NetworkFaults.NONE);
            sim.run(Duration.ofSeconds(35));
            sim.settle();

            assertThat(sim.owned()).anyMatch(entity -> entity.riding().seat() != null);
        });
    }

    @Test
    void horseWhoseCheckpointHasItMovingStaysWithADriverWhoDismountsAsSoonAsItIsBack() {
        setup.run(3, sim -> {
            SimPlayer ann = sim.join("ann", CORNER);
            long horse = driveAndStopJustAfterACheckpoint(sim, ann);

            sim.killNode(sim.cluster.addressOf(new ZoneKey(0, 0)));
            sim.runUntil(() -> sim.owned(ann.id()).isPresent());
            new TestRules(sim).runFor(ann.id(), (zone, me) -> me.dismount());
            sim.settle();

            assertThat(positionOf(sim, horse)).isEqualTo(positionOf(sim, ann.id()));
        });
    }

    @Test
    void horseWhoseDismountACrashHasLostStandsWhereItHasBeen() {
        setup.run(3, sim -> {
            SimPlayer ann = sim.join("ann", CORNER);
            long horse = driveAndStopJustAfterACheckpoint(sim, ann);
            new TestRules(sim).runFor(ann.id(), (zone, me) -> me.dismount());
            sim.run(Duration.ofMillis(50));

            sim.killNode(sim.cluster.addressOf(new ZoneKey(0, 0)));
            sim.settle();

            assertThat(positionOf(sim, horse).x())
                    .isBetween(positionOf(sim, ann.id()).x(), CORNER.x());
        });
    }

    @Test
    void driverIsNeverCorrectedWhileNodesStopAndItsZonesMigrate() {
        setup.run(2, sim -> {
            SimPlayer ann = sim.join("ann", CORNER);
            SimPlayer bob = sim.join("bob", CORNER);
            long ferry = spawn(sim, Ferry.getDefaultInstance());
            ann.client().messages().send(drive(ferry, "helm"));
            bob.client().messages().send(ride(ferry, "deck"));
            sim.run(Duration.ofSeconds(1));
            ann.link().setReconnectAllowed(true);
            bob.link().setReconnectAllowed(true);
            ann.setSpeed(10);
            ann.patrol(Vec3.of(100, 100), Vec3.of(150, 110), Vec3.of(150, 150));

            for (int node = 0; node < 3; node++) {
                sim.stopNode(node);
                sim.run(Duration.ofSeconds(4));
                sim.startNode(node);
                sim.run(Duration.ofSeconds(4));
            }
            sim.settle();

            assertThat(ann.recorder().corrections()).isEmpty();
            assertThat(sim.owned(ferry).orElseThrow().riding().riders()).hasSize(2);
        });
    }

    @Test
    void movesOfAPassengerAreIgnored() {
        setup.run(1, sim -> {
            RawClient cheat = sim.joinRaw("cheat", CORNER);
            long horse = spawn(sim, Horse.getDefaultInstance());
            mount(sim, cheat, ride(horse, "pillion"));

            cheat.send(Motion.walking(cheat.worldTimeMs(), CORNER, Vec3.of(-5, 0)));
            sim.run(Duration.ofSeconds(2));

            assertThat(sim.count(Counters.Event.VOID_MOVES)).isEqualTo(1);
            assertThat(sim.owned(cheat.id()).orElseThrow().motion())
                    .isEqualTo(sim.owned(horse).orElseThrow().motion());
        });
    }

    @Test
    void mountingAgainGivesNoFreshTolerance() {
        setup.run(1, sim -> {
            RawClient cheat = sim.joinRaw("cheat", CORNER);
            long horse = spawn(sim, Horse.getDefaultInstance());
            mount(sim, cheat, drive(horse, "saddle"));
            cheat.send(Motion.standing(cheat.worldTimeMs(), CORNER.plus(Vec3.of(-4, 0))));
            sim.run(Duration.ofMillis(100));
            VerifierState spent = sim.owned(cheat.id()).orElseThrow().verifierState();

            mount(sim, cheat, drive(horse, "pillion"));

            VerifierState after = sim.owned(cheat.id()).orElseThrow().verifierState();
            assertThat(after.correction()).isGreaterThan(spent.correction());
            assertThat(after.distanceLeftM()).isEqualTo(spent.distanceLeftM()).isLessThan(1);
        });
    }

    @Test
    void onlyAGameWithSeatsNeedsAClientThatKnowsThem() {
        setup.run(
                1,
                sim -> assertThat(sim.cluster.config.requiredCapabilities())
                        .containsExactly(Wire.Capability.CAPABILITY_RIDERS));
        Setup.DEFAULT
                .playing(rules -> rules.npcs(Horse.class).viewRadius(300))
                .run(
                        1,
                        sim -> assertThat(sim.cluster.config.requiredCapabilities())
                                .isEmpty());
    }

    private static long driveAndStopJustAfterACheckpoint(Simulation sim, SimPlayer driver) {
        driver.link().setReconnectAllowed(true);
        long horse = spawn(sim, Horse.getDefaultInstance());
        driver.client().messages().send(drive(horse, "saddle"));
        sim.run(Duration.ofMillis(1_700 - sim.nowMs() % 1_000));
        driver.setSpeed(10);
        driver.walk(CORNER.minus(Vec3.of(50, 0)));
        sim.run(Duration.ofMillis(400));
        driver.stop();
        sim.run(Duration.ofMillis(400));
        return horse;
    }

    private static Vec3 positionOf(Simulation sim, long id) {
        return sim.owned(id).orElseThrow().track(sim.world()).positionAt(sim.nowMs());
    }

    private static void mount(Simulation sim, RawClient client, Mount mount) {
        client.send(Wire.Send.newBuilder().setRoute(1).setPayload(mount.toByteString()));
        sim.run(Duration.ofMillis(500));
    }

    private static long spawn(Simulation sim, Message state) {
        long[] id = new long[1];
        new TestRules(sim)
                .runAt(CORNER, zone -> id[0] = zone.spawn(state, CORNER).id());
        sim.run(Duration.ofMillis(500));
        return id[0];
    }
}
