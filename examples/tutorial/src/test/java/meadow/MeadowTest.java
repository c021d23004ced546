package meadow;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.*;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class MeadowTest {
    @Test
    void onlyTheFirstOfTwoWhistlesIsHeard() {
        TestWorld.of(new Meadow()).run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(120, 60));
            TestPlayer bob = world.join("bob", Vec3.of(135, 60));

            ann.act(Whistle.getDefaultInstance());
            assertEquals("out of breath", ann.act(Whistle.getDefaultInstance()).reason());
            world.run(Duration.ofSeconds(1));

            assertEquals(1, bob.received(Whistle.class).size());
        });
    }
}
