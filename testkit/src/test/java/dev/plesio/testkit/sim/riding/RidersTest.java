package dev.plesio.testkit.sim.riding;

import static dev.plesio.testkit.sim.riding.Stable.DECK;
import static dev.plesio.testkit.sim.riding.Stable.HORSE_SPEED;
import static dev.plesio.testkit.sim.riding.Stable.PILLION;
import static dev.plesio.testkit.sim.riding.Stable.SADDLE;
import static dev.plesio.testkit.sim.riding.Stable.drive;
import static dev.plesio.testkit.sim.riding.Stable.ride;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.client.Action;
import dev.plesio.client.Avatar;
import dev.plesio.client.Replica;
import dev.plesio.game.Entity;
import dev.plesio.game.Npc;
import dev.plesio.game.Ride;
import dev.plesio.game.Visibility;
import dev.plesio.game.World;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestEntity;
import dev.plesio.testkit.TestNpc;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestWorld;
import dev.plesio.testkit.stable.Cannon;
import dev.plesio.testkit.stable.Ferry;
import dev.plesio.testkit.stable.Horse;
import dev.plesio.testkit.stable.Knight;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Riders and drivers, through the public API. Zones meet at x = 128. */
class RidersTest {
    private static final Horse HORSE = Horse.getDefaultInstance();
    private static final Ferry FERRY = Ferry.getDefaultInstance();
    private static final Vec3 YARD = Vec3.of(110, 60);

    private final Stable stable = new Stable();

    @Test
    void ridersAreDrawnAtTheirSeatsOnEveryScreenInEveryFrameOfACircleAcrossABorder() {
        TestWorld.of(stable).run(world -> {
            TestPlayer ann = world.join("ann", YARD);
            TestPlayer bob = world.join("bob", YARD);
            TestPlayer watcher = world.join("watcher", Vec3.of(128, 70));
            ann.setPing(Duration.ofMillis(200));
            TestNpc horse = world.spawn(HORSE, Vec3.of(125, 55));
            ann.act(drive(horse.id(), "saddle"));
            bob.act(ride(horse.id(), "pillion"));
            world.run(Duration.ofSeconds(1));
            world.setLossy(true);

            for (int frame = 0; frame < 200; frame++) {
                ann.frame((avatar, seconds) -> {
                    Orientation heading =
                            Orientation.heading(avatar.orientation().yaw() + seconds);
                    avatar.face(heading);
                    avatar.moveTo(avatar.position().plus(heading.toWorld(Vec3.of(HORSE_SPEED * seconds, 0))));
                });
                for (TestPlayer screen : List.of(ann, bob, watcher)) {
                    assertDrawnAt(screen, ann, horse, SADDLE);
                    assertDrawnAt(screen, bob, horse, PILLION);
                }
                assertThat(ann.sees(horse).orElseThrow().position())
                        .isEqualTo(avatarOf(ann).position());
            }
            world.setLossy(false);
            world.run(Duration.ofSeconds(2));

            assertThat(avatarOf(ann).orientation().yaw())
                    .as("it was never corrected")
                    .isCloseTo(6.6, within(0.1));
            assertThat(horse.position().distanceTo(avatarOf(ann).position())).isLessThan(0.6);
            assertThat(bob.position().z()).isEqualTo(PILLION.z());
        });
    }

    @Test
    void driverIsVerifiedAtTheMountsSpeedAndAtItsOwnAgainAfterwards() {
        TestWorld.of(stable).run(world -> {
            TestPlayer ann = world.join("ann", YARD);
            double ownSpeed = avatarOf(ann).maxSpeed();
            TestNpc horse = world.spawn(HORSE, YARD);
            ann.act(drive(horse.id(), "saddle"));

            assertThat(metresInTwoSeconds(world, ann, HORSE_SPEED)).isCloseTo(2 * HORSE_SPEED, within(1.0));
            assertThat(metresInTwoSeconds(world, ann, 2 * HORSE_SPEED)).isLessThan(2 * HORSE_SPEED + 6);
            horse.arrange((zone, self) -> self.setMaxSpeed(3));
            assertThat(avatarOf(ann).maxSpeed()).isEqualTo(3);

            Vec3 left = horse.position();
            ann.arrange((zone, self) -> assertThat(self.dismount()).isTrue());
            ann.arrange((zone, self) -> assertThat(self.dismount()).isFalse());

            assertThat(avatarOf(ann).seat()).isEmpty();
            assertThat(ann.position()).isEqualTo(left);
            assertThat(avatarOf(ann).maxSpeed()).isEqualTo(ownSpeed);
            assertThat(metresInTwoSeconds(world, ann, HORSE_SPEED)).isLessThan(2 * ownSpeed + 3);
            assertThat(horse.position()).isEqualTo(left);
            assertThat(stable.events)
                    .containsExactlyInAnyOrder(
                            "knight mount saddle",
                            "horse mount saddle",
                            "knight dismount saddle",
                            "horse dismount saddle");
        });
    }

    @Test
    void passengerGoesWithAnNpcThroughSeveralZonesAndCannotMoveByItself() {
        TestWorld.of(stable).run(world -> {
            TestPlayer ann = world.join("ann", YARD);
            TestPlayer farAway = world.join("far", Vec3.of(400, 70));
            TestNpc ferry = world.spawn(FERRY, YARD);
            ann.act(ride(ferry.id(), "deck"));
            ferry.arrange((zone, self) -> {
                self.face(Orientation.heading(Math.PI / 2));
                self.flyTo(Vec3.of(400, 60));
            });

            ann.frames(Duration.ofSeconds(1), (avatar, seconds) -> avatar.moveTo(Vec3.of(0, 0)));
            avatarOf(ann).walkTo(Vec3.of(10, 10), 5);
            world.run(Duration.ofSeconds(30));

            assertThat(ann.position().distanceTo(new Vec3(400 - DECK.y(), 60 + DECK.x(), DECK.z())))
                    .isLessThan(0.02);
            assertThat(ann.sees(farAway)).isPresent();
            assertDrawnAt(farAway, ann, ferry, DECK);
            farAway.arrange((zone, self) -> {
                Entity found = zone.near(Knight.class, ann.position(), 0.1).get(0);
                assertThat(found.riding()).contains(new Ride(ann.id(), ferry.id(), "deck", false));
                assertThat(zone.find(ferry.id()).orElseThrow().riders()).hasSize(1);
            });
        });
    }

    @Test
    void passengerOfAHiddenCarrierIsStillDrawnAtItsSeat() {
        TestWorld.of(stable).run(world -> {
            TestPlayer ann = world.join("ann", YARD);
            TestPlayer bob = world.join("bob", YARD);
            TestNpc ferry = world.spawn(FERRY, YARD);
            ann.act(ride(ferry.id(), "deck"));
            ferry.arrange((zone, self) -> {
                self.setVisibility(Visibility.NOBODY);
                self.flyTo(Vec3.of(140, 60));
            });
            world.run(Duration.ofSeconds(4));

            assertThat(ann.sees(ferry)).isEmpty();
            assertThat(avatarOf(ann).position()).isEqualTo(Vec3.of(140, 60).plus(DECK));
            assertThat(bob.sees(ann).orElseThrow().position())
                    .isEqualTo(Vec3.of(140, 60).plus(DECK));
        });
    }

    @Test
    void ofTwoWhoWantOneSeatFromBothSidesOfABorderOneIsRefused() {
        TestWorld.of(stable).seeds(3).run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(120, 60));
            TestPlayer bob = world.join("bob", Vec3.of(136, 60));
            TestNpc horse = world.spawn(HORSE, Vec3.of(127, 60));
            world.setLossy(true);

            Action first = ann.client().messages().send(drive(horse.id(), "saddle"));
            Action second = bob.client().messages().send(drive(horse.id(), "saddle"));

            assertThat(List.of(ann.await(first), bob.await(second)))
                    .extracting(Action::reason)
                    .containsExactlyInAnyOrder("", "the seat is taken");
            assertThat(horse.riders()).hasSize(1);
            TestPlayer loser = ann.riding().isPresent() ? bob : ann;
            assertThat(loser.act(drive(horse.id(), "pillion")).reason()).isEqualTo("the carrier has a driver");
        });
    }

    @Test
    void cycleIsRefused() {
        TestWorld.of(stable).run(world -> {
            TestPlayer ann = world.join("ann", YARD);
            TestPlayer bob = world.join("bob", YARD);
            TestPlayer cid = world.join("cid", YARD);
            ann.act(ride(bob.id(), "shoulder"));
            bob.act(ride(cid.id(), "shoulder"));

            assertThat(cid.act(ride(ann.id(), "shoulder")).reason()).isEqualTo("the carrier rides on the rider");
            assertThat(cid.riding()).isEmpty();
            assertThat(ann.position().z()).isEqualTo(2 * Stable.SHOULDER.z());
        });
    }

    @Test
    void cycleThatFormsInThreeZonesAtOnceIsBroken() {
        TestWorld.of(stable).seeds(3).run(world -> {
            List<TestPlayer> ring = List.of(
                    world.join("ann", Vec3.of(120, 120)),
                    world.join("bob", Vec3.of(136, 120)),
                    world.join("cid", Vec3.of(136, 136)));
            world.setLossy(true);
            for (int i = 0; i < 3; i++) {
                ring.get(i).client().messages().send(ride(ring.get((i + 1) % 3).id(), "shoulder"));
            }
            world.run(Duration.ofSeconds(8));

            assertThat(ring).anyMatch(player -> player.riding().isEmpty());
            assertThat(ring).allMatch(player -> player.position().z() <= 2 * Stable.SHOULDER.z());
        });
    }

    @Test
    void fifthCarrierBelowARiderIsRefused() {
        TestWorld.of(stable).run(world -> {
            world.join("ann", YARD).arrange((zone, ann) -> {
                Npc below = zone.spawn(HORSE, YARD);
                for (int i = 0; i < 5; i++) {
                    Npc above = zone.spawn(HORSE, YARD);
                    above.ride(below, "saddle");
                    below = above;
                }
            });

            assertThat(world.npcs(Horse.class))
                    .filteredOn(horse -> horse.riding().isPresent())
                    .hasSize(4);
        });
    }

    @Test
    void wrongCallsSayWhatIsWrong() {
        TestWorld.of(stable).run(world -> {
            TestPlayer ann = world.join("ann", YARD);
            TestPlayer bob = world.join("bob", YARD);

            ann.arrange((zone, self) -> {
                Npc horse = zone.spawn(HORSE, YARD);
                Entity other = zone.find(bob.id()).orElseThrow();
                assertThatThrownBy(() -> self.ride(horse, "deck"))
                        .hasMessage("the carrier has no seat \"deck\". Its seats are [saddle, pillion].");
                assertThatThrownBy(() -> self.ride(self, "shoulder")).hasMessage("an entity cannot ride on itself");
                assertThatThrownBy(() -> self.drive(other, "shoulder")).hasMessage("only an NPC can be driven");
                assertThat(horse.eject(self.id())).isFalse();
                assertThatThrownBy(() -> IntStream.range(0, 300).forEach(i -> self.ride(horse, "saddle")))
                        .hasMessage("an entity can change its seats at most 256 times in one tick");
            });
        });
        assertThatThrownBy(() -> TestWorld.of(rules -> rules.npcs(Horse.class).seat("tail", Vec3.of(40, 0)))
                        .run(world -> {}))
                .hasMessageContaining("the seat \"tail\" of stable.v1.Horse")
                .hasMessageContaining("must be within 32 m");
    }

    @Test
    void teleportOfTheDriverOrOfTheMountMovesEveryoneButOneOfAPassengerOnlyThat() {
        TestWorld.of(stable).run(world -> {
            TestPlayer ann = world.join("ann", YARD);
            TestPlayer bob = world.join("bob", YARD);
            TestNpc horse = world.spawn(HORSE, YARD);
            ann.act(drive(horse.id(), "saddle"));
            bob.act(ride(horse.id(), "pillion"));

            ann.arrange((zone, self) -> self.teleport(Vec3.of(400, 400)));
            world.run(Duration.ofSeconds(1));
            assertThat(horse.position()).isEqualTo(Vec3.of(400, 400));
            assertDrawnAt(bob, ann, horse, SADDLE);

            ann.startWalkingTo(Vec3.of(450, 400));
            world.run(Duration.ofSeconds(1));
            horse.arrange((zone, self) -> self.teleport(Vec3.of(30, 300)));
            world.run(Duration.ofSeconds(1));
            assertThat(ann.position()).isEqualTo(Vec3.of(30, 300).plus(SADDLE));
            assertThat(avatarOf(bob).position()).isEqualTo(Vec3.of(30, 300).plus(PILLION));

            horse.arrange((zone, self) -> self.push(Vec3.of(0, 10), Duration.ofMillis(500)));
            world.run(Duration.ofSeconds(1));
            assertThat(avatarOf(ann).position().distanceTo(Vec3.of(30, 310))).isLessThan(0.05);

            bob.arrange((zone, self) -> self.teleport(YARD));
            ann.walkTo(Vec3.of(60, 310));
            assertThat(bob.position()).isEqualTo(YARD);
            assertThat(horse.riders()).extracting(Ride::rider).containsExactly(ann.id());
            assertThat(horse.position().x()).isCloseTo(60, within(0.6));

            ann.arrange((zone, self) -> self.teleport(zone.world(World.MAIN).instance("cave"), YARD));
            assertThat(ann.riding()).isEmpty();
            assertThat(horse.riders()).isEmpty();
            assertThat(avatarOf(ann).maxSpeed()).isLessThan(HORSE_SPEED);
        });
    }

    @Test
    void driverOfAHorseOnAFerryIsAPassengerUntilTheHorseGetsOff() {
        TestWorld.of(stable).run(world -> {
            TestPlayer ann = world.join("ann", YARD);
            TestNpc horse = world.spawn(HORSE, YARD);
            TestNpc ferry = world.spawn(FERRY, YARD);
            ann.act(drive(horse.id(), "saddle"));
            horse.arrange((zone, self) -> self.ride(zone.find(ferry.id()).orElseThrow(), "deck"));
            ferry.arrange((zone, self) -> self.flyTo(Vec3.of(150, 60)));
            world.run(Duration.ofSeconds(5));

            assertThat(avatarOf(ann).isPushed()).isTrue();
            assertDrawnAt(ann, ann, ferry, DECK.plus(SADDLE));
            horse.arrange((zone, self) -> assertThat(self.walkTo(YARD)).isFalse());

            ferry.arrange((zone, self) -> self.eject(horse.id()));
            ann.walkTo(Vec3.of(150, 90));

            assertThat(horse.position().distanceTo(Vec3.of(150, 90))).isLessThan(0.6);
            assertThat(ferry.position()).isEqualTo(Vec3.of(150, 60));
        });
    }

    @Test
    void removalOfEitherEndsTheRideAndStopsTheOther() {
        TestWorld.of(stable).run(world -> {
            TestPlayer ann = world.join("ann", YARD);
            TestPlayer bob = world.join("bob", YARD);
            TestNpc horse = world.spawn(HORSE, YARD);
            ann.act(drive(horse.id(), "saddle"));
            bob.act(ride(horse.id(), "pillion"));
            ann.startWalkingTo(Vec3.of(300, 60));
            world.run(Duration.ofSeconds(2));

            ann.leave();
            Vec3 stopped = horse.position();
            world.run(Duration.ofSeconds(1));
            assertThat(horse.position()).isEqualTo(stopped);
            assertThat(horse.riders()).extracting(Ride::rider).containsExactly(bob.id());

            horse.arrange((zone, self) -> self.walkTo(YARD));
            horse.arrange((zone, self) -> self.remove());
            stopped = bob.position();
            world.run(Duration.ofSeconds(1));
            assertThat(avatarOf(bob).position()).isEqualTo(stopped);
            assertThat(stopped.z()).isZero();
            assertThat(stable.events).contains("horse dismount saddle", "knight dismount pillion");
            bob.walkTo(YARD);
            assertThat(bob.position().distanceTo(YARD)).isLessThan(0.6);
        });
    }

    @Test
    void seatsSurviveALostConnection() {
        TestWorld.of(stable).run(world -> {
            TestPlayer ann = world.join("ann", YARD);
            TestPlayer bob = world.join("bob", YARD);
            TestNpc horse = world.spawn(HORSE, YARD);
            ann.act(drive(horse.id(), "saddle"));
            bob.act(ride(horse.id(), "pillion"));

            ann.startWalkingTo(Vec3.of(250, 60));
            bob.interrupt(Duration.ofSeconds(4));
            ann.interrupt(Duration.ofSeconds(4));
            ann.walkTo(Vec3.of(280, 60));

            assertThat(horse.position().x()).isCloseTo(280, within(0.6));
            assertDrawnAt(bob, bob, horse, PILLION);
            assertDrawnAt(bob, ann, horse, SADDLE);
            assertThat(stable.events).noneMatch(event -> event.contains("dismount"));
        });
    }

    @Test
    void ridesSurviveTheDeathOfEachNode() {
        TestWorld.of(stable).seeds(2).run(world -> {
            TestPlayer ann = world.join("ann", YARD);
            TestPlayer bob = world.join("bob", YARD);
            TestNpc ferry = world.spawn(FERRY, YARD);
            ann.act(drive(ferry.id(), "helm"));
            bob.act(ride(ferry.id(), "deck"));
            world.run(Duration.ofSeconds(12));

            for (int node = 0; node < 3; node++) {
                ann.startWalkingTo(Vec3.of(150 + 50 * node, 60));
                world.run(Duration.ofSeconds(2));
                world.killNode(node);
                world.run(Duration.ofSeconds(5));
            }
            ann.walkTo(Vec3.of(280, 60));
            world.run(Duration.ofSeconds(1));

            assertThat(ferry.riders()).hasSize(2);
            assertThat(ferry.position().x()).isCloseTo(280, within(0.6));
            assertDrawnAt(bob, bob, ferry, DECK);
        });
    }

    @Test
    void lastingRidersAndPlayersAreSeatedAgainAfterSleepAndAfterARestart() {
        TestWorld.of(stable).run(world -> {
            TestPlayer ann = world.join("ann", YARD);
            TestNpc ferry = world.spawn(FERRY, YARD);
            TestNpc cannon = world.spawn(Cannon.getDefaultInstance(), YARD);
            cannon.arrange((zone, self) -> self.ride(zone.find(ferry.id()).orElseThrow(), "deck"));
            ann.act(drive(ferry.id(), "helm"));
            ann.walkTo(Vec3.of(150, 60));

            ann.leave();
            world.runUntil(() -> !ferry.exists() && !cannon.exists());
            world.join("ann");
            world.run(Duration.ofSeconds(5));
            assertThat(ferry.riders()).hasSize(2);

            world.restart(Duration.ofSeconds(10));
            ann = world.join("ann");
            world.run(Duration.ofSeconds(5));
            ann.walkTo(Vec3.of(180, 60));

            assertThat(cannon.position().distanceTo(Vec3.of(180, 60).plus(DECK)))
                    .isLessThan(0.6);
            assertDrawnAt(ann, cannon, ferry, DECK);
        });
    }

    @Test
    void playerWhoseSavedCarrierIsGoneStaysWhereItWas() {
        TestWorld.of(stable).run(world -> {
            TestPlayer ann = world.join("ann", YARD);
            ann.act(drive(world.spawn(HORSE, Vec3.of(100, 50)).id(), "saddle"));
            world.restart(Duration.ofSeconds(1));
            stable.events.clear();

            ann = world.join("ann");
            world.run(Duration.ofSeconds(15));

            assertThat(ann.position()).isEqualTo(Vec3.of(100, 50));
            assertThat(stable.events).containsExactly("knight refused: the carrier does not answer");
        });
    }

    private static double metresInTwoSeconds(TestWorld world, TestPlayer player, double speed) {
        Vec3 from = player.position();
        player.frames(
                Duration.ofSeconds(2),
                (avatar, seconds) -> avatar.moveTo(avatar.position().plus(Vec3.of(speed * seconds, 0))));
        world.run(Duration.ofMillis(500));
        return player.position().groundDistanceTo(from);
    }

    private static void assertDrawnAt(TestPlayer screen, TestEntity rider, TestEntity carrier, Vec3 seat) {
        Replica drawn = screen.sees(carrier).orElseThrow();
        Vec3 position = screen.equals(rider)
                ? avatarOf(screen).drawnPosition()
                : screen.sees(rider).orElseThrow().position();
        assertThat(position.distanceTo(drawn.position().plus(drawn.orientation().toWorld(seat))))
                .as("how far %s draws %s from its seat", screen, rider)
                .isLessThan(1e-9);
    }

    private static Avatar avatarOf(TestPlayer player) {
        return player.client().avatar().orElseThrow();
    }
}
