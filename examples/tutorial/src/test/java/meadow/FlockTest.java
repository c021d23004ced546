package meadow;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.*;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FlockTest {
    @Test
    void twoShearersGetOneFleeceBetweenThem() {
        TestWorld.of(new Meadow()).seeds(10).run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(127, 60));
            TestPlayer bob = world.join("bob", Vec3.of(129, 60));
            TestNpc sheep = world.spawn(Sheep.getDefaultInstance(), Vec3.of(128, 60));
            world.setLossy(true);

            Shear shear = Shear.newBuilder().setSheep(sheep.id()).build();
            ann.client().messages().send(shear);
            bob.client().messages().send(shear);
            world.run(Duration.ofSeconds(5));

            assertEquals(1, woolOf(ann) + woolOf(bob));
        });
    }

    private static int woolOf(TestPlayer player) {
        return player.state(Shepherd.class).getWool();
    }
}
