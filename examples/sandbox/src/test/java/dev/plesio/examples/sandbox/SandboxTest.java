package dev.plesio.examples.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Message;
import dev.plesio.client.Action;
import dev.plesio.examples.sandbox.v1.Alight;
import dev.plesio.examples.sandbox.v1.Board;
import dev.plesio.examples.sandbox.v1.Build;
import dev.plesio.examples.sandbox.v1.Cart;
import dev.plesio.examples.sandbox.v1.Chest;
import dev.plesio.examples.sandbox.v1.ClaimTitle;
import dev.plesio.examples.sandbox.v1.Coin;
import dev.plesio.examples.sandbox.v1.Demolish;
import dev.plesio.examples.sandbox.v1.Deposit;
import dev.plesio.examples.sandbox.v1.DropCoin;
import dev.plesio.examples.sandbox.v1.Giant;
import dev.plesio.examples.sandbox.v1.Leaderboard;
import dev.plesio.examples.sandbox.v1.LetterRead;
import dev.plesio.examples.sandbox.v1.OpenChest;
import dev.plesio.examples.sandbox.v1.OrderStone;
import dev.plesio.examples.sandbox.v1.PickUp;
import dev.plesio.examples.sandbox.v1.SendLetter;
import dev.plesio.examples.sandbox.v1.ShareChest;
import dev.plesio.examples.sandbox.v1.ShowBoard;
import dev.plesio.examples.sandbox.v1.Summon;
import dev.plesio.examples.sandbox.v1.TakeLetter;
import dev.plesio.examples.sandbox.v1.Wall;
import dev.plesio.examples.sandbox.v1.Weather;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestNpc;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Ann and Bob stand on either side of a zone border, and so on different nodes. */
class SandboxTest {
    private static final Vec3 WEST = Vec3.of(126, 60);
    private static final Vec3 EAST = Vec3.of(130, 60);
    private static final Vec3 BORDER = Vec3.of(128, 60);

    private final TestSetup setup = TestWorld.of(new Sandbox()).onFlatGround().seeds(2);

    @Test
    void ofTwoBuildersOnOneSpotOnlyOnePays() {
        setup.run(world -> {
            TestPlayer ann = world.join("ann", WEST);
            TestPlayer bob = world.join("bob", EAST);

            Action anns = ann.client().messages().send(build(Build.Thing.THING_WALL, Vec3.of(127.8, 60)));
            Action bobs = bob.client().messages().send(build(Build.Thing.THING_WALL, Vec3.of(128.2, 60)));

            assertThat(List.of(ann.await(anns).status(), bob.await(bobs).status()))
                    .containsExactlyInAnyOrder(Action.Status.ACCEPTED, Action.Status.REFUSED);
            assertThat(stoneOf(ann) + stoneOf(bob)).isEqualTo(2 * Sandbox.STARTING_STONE - Building.STONE_EACH);
        });
    }

    @Test
    void wallBlocksAfterARestartUntilItIsDemolishedAndCountsOnTheLeaderboard() {
        setup.run(world -> {
            accepted(world.join("ann", WEST), build(Build.Thing.THING_WALL, BORDER));
            world.restart(Duration.ofSeconds(1));
            TestPlayer ann = world.join("ann");
            TestPlayer bob = world.join("bob", EAST);
            Demolish demolish = Demolish.newBuilder()
                    .setWall(world.npcs(Wall.class).get(0).id())
                    .build();

            ann.frames(
                    Duration.ofSeconds(1),
                    (avatar, seconds) -> avatar.moveTo(avatar.position().plus(Vec3.of(4 * seconds, 0))));
            world.run(Duration.ofSeconds(1));

            assertThat(ann.position().x()).isLessThan(BORDER.x());
            Leaderboard board = accepted(ann, ShowBoard.getDefaultInstance())
                    .reply(Leaderboard.class)
                    .orElseThrow();
            assertThat(board.getOwnRank()).isEqualTo(1);
            assertThat(board.getTop(0).getWalls()).isEqualTo(1);
            assertThat(bob.act(demolish).reason()).isEqualTo("not yours");
            accepted(ann, demolish);
            assertThat(stoneOf(ann)).isEqualTo(Sandbox.STARTING_STONE);
        });
    }

    @Test
    void sharedChestShowsEachDepositAndKeepsItThroughACrash() {
        setup.run(world -> {
            TestPlayer ann = world.join("ann", WEST);
            TestPlayer bob = world.join("bob", EAST);
            TestNpc chest = built(world, ann, Build.Thing.THING_CHEST, Chest.class);
            OpenChest open = OpenChest.newBuilder().setChest(chest.id()).build();
            assertThat(bob.act(open).reason()).isEqualTo("locked");

            accepted(
                    ann,
                    ShareChest.newBuilder().setChest(chest.id()).setShared(true).build());
            world.run(Duration.ofSeconds(2));
            accepted(bob, open);
            accepted(ann, Deposit.newBuilder().setChest(chest.id()).setCoins(5).build());
            accepted(ann, open);
            world.killNodeOf(chest);
            // Bob shares the chest's zone. If his socket and player actor went with it, he has joined from his save.
            accepted(bob, open);
            accepted(ann, Deposit.newBuilder().setChest(chest.id()).setCoins(-2).build());
            world.run(Duration.ofSeconds(1));

            assertThat(List.of(ann, bob))
                    .map(each -> each.client().opened().orElseThrow().holdings().count(Sandbox.COIN))
                    .containsExactly(3L, 3L);
            assertThat(coinsOf(ann)).isEqualTo(Sandbox.STARTING_COINS - 3);
        });
    }

    @Test
    void droppedCoinIsSeenOnlyFromNearbyAndPickedUpOnce() {
        setup.run(world -> {
            TestPlayer ann = world.join("ann", WEST);
            TestPlayer bob = world.join("bob", EAST);
            TestPlayer far = world.join("far", Vec3.of(160, 60));
            accepted(ann, DropCoin.getDefaultInstance());
            world.run(Duration.ofSeconds(1));
            TestNpc coin = world.npcs(Coin.class).get(0);
            assertThat(bob.sees(coin)).isPresent();
            assertThat(far.sees(coin)).isEmpty();
            assertThat(far.sees(ann)).isPresent();

            PickUp pickUp = PickUp.newBuilder().setCoin(coin.id()).build();
            Action anns = ann.client().messages().send(pickUp);
            Action bobs = bob.client().messages().send(pickUp);

            assertThat(List.of(ann.await(anns).status(), bob.await(bobs).status()))
                    .containsOnlyOnce(Action.Status.ACCEPTED);
            assertThat(coinsOf(ann) + coinsOf(bob)).isEqualTo(2 * Sandbox.STARTING_COINS);
        });
    }

    @Test
    void stoneThatWasPaidForArrivesOnceAfterACrash() {
        setup.run(world -> {
            TestPlayer ann = world.join("ann", WEST);
            accepted(ann, OrderStone.getDefaultInstance());

            world.killNodeOf(ann);
            world.run(Quarry.DELIVERY_TIME.multipliedBy(2));

            assertThat(stoneOf(ann)).isEqualTo(Sandbox.STARTING_STONE + Quarry.STONE_PER_COIN);
        });
    }

    @Test
    void cartCarriesItsPassengerFasterThanAWalkAndStaysWhereItIsLeft() {
        setup.run(world -> {
            TestPlayer ann = world.join("ann", WEST);
            TestPlayer bob = world.join("bob", EAST);
            TestNpc cart = built(world, ann, Build.Thing.THING_CART, Cart.class);
            accepted(ann, Board.newBuilder().setCart(cart.id()).setDrive(true).build());
            accepted(bob, Board.newBuilder().setCart(cart.id()).build());
            world.run(Duration.ofSeconds(1));
            long startMs = world.nowMs();
            Vec3 goal = Vec3.of(328, 60);

            ann.walkTo(goal);

            assertThat(world.nowMs() - startMs).isLessThan(21_000);
            assertThat(bob.position().groundDistanceTo(goal)).isLessThan(1);
            accepted(ann, Alight.getDefaultInstance());
            world.restart(Duration.ofSeconds(1));
            world.join("ann");
            assertThat(cart.position().groundDistanceTo(goal)).isLessThan(0.1);
        });
    }

    @Test
    void oneGiantComesInTheRainAndIsSeenFromAfarAndTheWeatherTurnsAtDawn() {
        setup.run(world -> {
            TestPlayer ann = world.join("ann", WEST);
            TestPlayer far = world.join("far", Vec3.of(400, 60));

            accepted(ann, Summon.getDefaultInstance());
            assertThat(ann.act(Summon.getDefaultInstance()).reason()).isEqualTo("a giant is here already");
            world.run(Duration.ofSeconds(2));
            assertThat(far.sees(world.npcs(Giant.class).get(0))).isPresent();

            int day = weatherOf(far).getDay();
            world.run(Skies.DAY);
            assertThat(weatherOf(far).getDay()).isEqualTo(day + 1);
            assertThat(far.act(Summon.getDefaultInstance()).reason()).isEqualTo("giants come only in the rain");
        });
    }

    @Test
    void letterWithCoinsReachesTheOfflineHolderOfATitle() {
        setup.run(world -> {
            TestPlayer ann = world.join("ann", WEST);
            TestPlayer bob = world.join("bob", EAST);
            accepted(bob, ClaimTitle.newBuilder().setTitle("Miller").build());
            assertThat(ann.act(ClaimTitle.newBuilder().setTitle("MILLER").build())
                            .reason())
                    .isEqualTo("already taken");
            bob.leave();

            SendLetter letter = SendLetter.newBuilder()
                    .setTitle("miller")
                    .setText("For flour")
                    .setCoins(3)
                    .build();
            accepted(ann, letter);
            assertThat(ann.act(letter.toBuilder().setTitle("").build()).reason())
                    .isEqualTo("nobody has that title");
            TestPlayer back = world.join("bob");

            assertThat(accepted(back, TakeLetter.getDefaultInstance()).reply(LetterRead.class))
                    .contains(LetterRead.newBuilder()
                            .setSender("ann")
                            .setText("For flour")
                            .setCoins(3)
                            .build());
            assertThat(back.act(TakeLetter.getDefaultInstance()).reason()).isEqualTo("no letters");
            assertThat(coinsOf(back)).isEqualTo(Sandbox.STARTING_COINS + 3);
        });
    }

    @Test
    void botsFindEverythingInPlaceAfterEachNodeIsKilled() {
        setup.run(world -> {
            for (int i = 0; i < 6; i++) {
                world.join("bot" + i, Vec3.of(125 + i, 100 + 9 * i)).play(new SettlerBot());
            }
            for (int node = 0; node < 3; node++) {
                world.run(Duration.ofSeconds(15));
                world.killNode(node);
            }
            long before = world.counters().get("audits_passed");
            world.run(Duration.ofSeconds(30));

            assertThat(world.counters().get("audits_passed")).isGreaterThan(before + 100);
            assertThat(world.counters())
                    .containsKeys("build_accepted", "deposit_accepted", "pickup_accepted", "board_accepted");
        });
    }

    @Test
    void botThatIsPutFarFromHomeLeavesNothingThere() {
        setup.seeds(1).run(world -> {
            TestPlayer bot = world.join("bot", WEST);
            bot.play(new SettlerBot());
            for (int i = 0; i < 20; i++) {
                world.run(Duration.ofMillis(5_100));
                bot.arrange((zone, me) -> me.teleport(WEST.minus(Vec3.of(19, 0))));
            }
            world.run(Duration.ofSeconds(20));

            assertThat(world.counters().get("audits_open")).isZero();
            assertThat(world.counters()).containsKey("dropcoin_accepted");
        });
    }

    @Test
    void settlerWhoIsSavedWhereAWallStandsComesBackThereAndWalksOut() {
        setup.run(world -> {
            accepted(world.join("ann", WEST), build(Build.Thing.THING_WALL, WEST));

            world.restart(Duration.ofSeconds(1));
            TestPlayer ann = world.join("ann");

            assertThat(ann.position().groundDistanceTo(WEST)).isLessThan(2);
            ann.walkTo(EAST);
            assertThat(ann.position().groundDistanceTo(EAST)).isLessThan(0.1);
        });
    }

    @Test
    void botNoticesAWallThatHasVanished() {
        assertThatThrownBy(() -> setup.run(world -> {
                    world.join("bot", WEST).play(new SettlerBot());
                    world.runUntil(() -> !world.npcs(Wall.class).isEmpty());
                    world.npcs(Wall.class).get(0).arrange((zone, wall) -> wall.remove());
                    world.run(Duration.ofSeconds(30));
                }))
                .hasMessageContaining("the audit fails");
    }

    private static Build build(Build.Thing thing, Vec3 spot) {
        return Build.newBuilder().setThing(thing).setX(spot.x()).setY(spot.y()).build();
    }

    private static TestNpc built(
            TestWorld world, TestPlayer builder, Build.Thing thing, Class<? extends Message> kind) {
        accepted(builder, build(thing, BORDER));
        world.run(Duration.ofSeconds(1));
        return world.npcs(kind).get(0);
    }

    private static Action accepted(TestPlayer player, Message message) {
        Action action = player.act(message);
        assertThat(action.status()).as("%s: %s", action, action.reason()).isEqualTo(Action.Status.ACCEPTED);
        return action;
    }

    private static Weather weatherOf(TestPlayer player) {
        return player.client().worldState(Weather.class).orElseThrow();
    }

    private static long stoneOf(TestPlayer player) {
        return player.holdings().count(Sandbox.STONE);
    }

    private static long coinsOf(TestPlayer player) {
        return player.holdings().count(Sandbox.COIN);
    }
}
