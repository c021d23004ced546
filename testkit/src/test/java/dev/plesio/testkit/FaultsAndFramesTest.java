package dev.plesio.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.game.Game;
import dev.plesio.game.Holder;
import dev.plesio.game.Transaction;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.scripted.Ranger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The test kit's killed nodes, and players that a test drives frame by frame. */
class FaultsAndFramesTest {
    private final AtomicInteger resumes = new AtomicInteger();
    private final Game game = rules -> {
        rules.players(Ranger.class);
        rules.onResume((zone, player) -> resumes.incrementAndGet());
    };

    @Test
    void playersGoOnAfterEachNodeHasBeenKilled() {
        TestWorld.of(game).seeds(2).run(world -> {
            resumes.set(0);
            TestPlayer ann = world.join("ann", Vec3.of(120, 60));
            TestPlayer bob = world.join("bob", Vec3.of(136, 60));
            world.transact(Transaction.because("gift").mint(Holder.character(ann.id()), "coin", 3));

            world.killNodeOf(bob);
            for (int node = 0; node < 3; node++) {
                world.killNode(node);
            }
            ann.walkTo(Vec3.of(134, 60));
            world.run(Duration.ofSeconds(1));

            assertThat(resumes.get()).isGreaterThanOrEqualTo(2);
            assertThat(bob.sees(ann).orElseThrow().position().x()).isCloseTo(134, within(0.1));
            assertThat(ann.holdings().count("coin")).isEqualTo(3);
            assertThatThrownBy(() -> world.killNode(3)).hasMessage("the nodes are 0 to 2, and not 3");
        });
    }

    @Test
    void onlyNodeCanBeKilledAndComesBackFromTheStore() {
        TestWorld.of(game).nodes(1).run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(120, 60));
            ann.arrange(
                    (zone, me) -> me.setState(Ranger.newBuilder().setLevel(4).build()));
            world.run(Duration.ofMinutes(1));

            world.killNode(0);

            assertThat(ann.client().disconnectCause()).isEmpty();
            assertThat(ann.state(Ranger.class).getLevel()).isEqualTo(4);
        });
    }

    @Test
    void inputMovesThePlayerInEachFrameAndTheServerRefusesOneThatIsTooFast() {
        TestWorld.of(game).run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(60, 60));
            ann.setFrameRate(100);
            world.run(Duration.ofMillis(100));
            List<Double> frames = new ArrayList<>();

            ann.frames(Duration.ofSeconds(1), (avatar, seconds) -> {
                frames.add(seconds);
                avatar.moveTo(avatar.position().plus(Vec3.of(4 * seconds, 0)));
            });
            world.run(Duration.ofSeconds(1));

            assertThat(frames).hasSizeBetween(100, 101);
            assertThat(ann.position().x()).isCloseTo(64, within(0.1));

            ann.frame((avatar, seconds) -> avatar.moveTo(Vec3.of(100, 60)));
            world.run(Duration.ofSeconds(1));

            assertThat(ann.position().x()).isLessThan(70);
        });
    }
}
