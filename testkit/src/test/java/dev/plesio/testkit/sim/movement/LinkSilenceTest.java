package dev.plesio.testkit.sim.movement;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.client.RawClient;
import dev.plesio.testkit.sim.client.SimPlayer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a moving player's link goes silent, the client and the server both stop the avatar, in the same place. */
class LinkSilenceTest {
    private static final Vec3 START = Vec3.of(60, 60);

    @ParameterizedTest
    @CsvSource({"12000, false", "12000, true", "6000, false", "6000, true", "4300, false", "4300, true"})
    void straightRunResumesWithinThreeMetres(int outageMs, boolean socketBreaks) {
        Setup.DEFAULT.with("view.radius=100m").run(10, sim -> {
            SimPlayer runner = sim.join("runner", START);
            SimPlayer observer = sim.join("watcher", START.plus(Vec3.of(60, 5)));
            runner.link().setReconnectAllowed(true);
            runner.link().delay(sim.random().nextInt(5, 60), 4);
            runner.walk(Vec3.of(500, 60));
            sim.run(ofMillis(sim.random().nextInt(3_000, 8_000)));

            Duration outage = ofMillis(outageMs);
            if (socketBreaks) {
                runner.link().cut(outage);
            } else {
                runner.link().stall(outage);
            }
            sim.run(outage.minusMillis(50));
            assertThat(observer.sees(runner.id()).orElseThrow().distanceTo(runner.position()))
                    .isLessThan(3);

            double longestStepM = 0;
            Vec3 stopped = runner.position();
            for (int frame = 0; frame < 500; frame++) {
                Vec3 before = runner.position();
                sim.run(ofMillis(20));
                longestStepM = Math.max(longestStepM, runner.position().distanceTo(before));
            }
            assertThat(longestStepM).isLessThan(3);
            assertThat(runner.client().isInterrupted()).isFalse();
            assertThat(runner.position().x()).isGreaterThan(stopped.x() - 3);
            sim.settle();
        });
    }

    @Test
    void clientThatRunsOnThroughAStallIsNotStopped() {
        Setup.DEFAULT.run(20, sim -> {
            RawClient runner = sim.joinRaw("runner", START);
            long startMs = runner.worldTimeMs();
            runner.send(Motion.walking(startMs, START, Vec3.of(6, 0)));
            sim.run(ofMillis(sim.random().nextInt(1_300, 5_000)));

            runner.link().stall(ofMillis(3_900));
            sim.run(ofMillis(startMs + 5_000 - runner.worldTimeMs()));
            runner.send(Motion.walking(startMs + 5_000, START.plus(Vec3.of(30, 0)), Vec3.of(6, 0)));
            sim.run(ofSeconds(5));

            assertThat(runner.refusals()).isEmpty();
            assertThat(sim.owned(runner.id()).orElseThrow().motion().timeMs()).isEqualTo(startMs + 5_000);
        });
    }
}
