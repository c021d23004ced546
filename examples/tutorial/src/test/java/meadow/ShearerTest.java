package meadow;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.*;
import org.junit.jupiter.api.Test;

class ShearerTest {
    @Test
    void botFindsThePastureAndGathersWool() {
        TestWorld.of(new Meadow()).run(world -> {
            TestPlayer bot = world.join("bot", Vec3.of(10, 10));
            bot.play(new Shearer());
            world.runUntil(() -> bot.state(Shepherd.class).getWool() == 3);
        });
    }
}
