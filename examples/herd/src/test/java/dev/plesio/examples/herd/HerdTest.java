package dev.plesio.examples.herd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.examples.herd.v1.Sheep;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestNpc;
import dev.plesio.testkit.TestWorld;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class HerdTest {
    @Test
    void eachPlayerBringsAFlockThatSpreadsOut() {
        TestWorld.of(new Herd())
                .onFlatGround()
                .set("game-settings.sheep-per-player=7")
                .run(world -> {
                    world.join("ann", Vec3.of(128, 128));
                    world.run(Duration.ofSeconds(3));

                    assertThat(world.npcs(Sheep.class))
                            .map(TestNpc::position)
                            .hasSize(7)
                            .doesNotHaveDuplicates();
                });
    }
}
