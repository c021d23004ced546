package starter;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestWorld;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Each test runs three nodes and real clients in one thread, on a fake clock. */
class StarterTest {
    @Test
    void onlyTheFirstOfTwoQuickWavesIsSeen() {
        TestWorld.of(new Starter()).run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(120, 60));
            TestPlayer bob = world.join("bob", Vec3.of(135, 60));

            ann.act(Wave.getDefaultInstance());
            assertEquals("too soon", ann.act(Wave.getDefaultInstance()).reason());
            world.run(Duration.ofSeconds(1));

            assertEquals(1, bob.received(Wave.class).size());
        });
    }

    @Test
    void botKeepsWaving() {
        TestWorld.of(new Starter()).run(world -> {
            TestPlayer bot = world.join("bot");
            bot.play(new StarterBot());
            world.runUntil(() -> bot.state(Hero.class).getWaves() == 3);
        });
    }
}
