package dev.plesio.testkit.sim.levels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestWorld;
import dev.plesio.testkit.scripted.Ranger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replays movement that Godot's physics made, from the folder named by {@code PLESIO_CORPUS}. */
class EngineTracesTest {
    private static final double SAMPLE_MS = 50;

    @ParameterizedTest
    @CsvSource({"nav_test, fpw, 30", "dungeon, fpw, 30", "nav_test, fvw, 60", "dungeon, fpw, 12"})
    void anEnginesMovementIsNeverCorrected(String level, String model, int frameRate) throws IOException {
        String corpus = System.getenv("PLESIO_CORPUS");
        assumeTrue(corpus != null && !corpus.isEmpty(), "PLESIO_CORPUS is not set");
        Path folder = Path.of(corpus, "levels");
        Map<String, List<Vec3>> movers = read(folder.resolve(level + ".csv"));

        TestWorld.of(rules -> rules.players(Ranger.class))
                .set("world.map=" + folder.resolve(level + ".obj"), "world.cache=none", "reckoning.model=" + model)
                .nodes(2)
                .run(world -> movers.forEach((id, samples) -> {
                    TestPlayer player = world.join("mover-" + id, samples.get(0));
                    player.setFrameRate(frameRate);
                    player.setPing(Duration.ofMillis(120));
                    world.run(Duration.ofSeconds(1));
                    long startMs = world.nowMs();
                    while (world.nowMs() < startMs + SAMPLE_MS * samples.size()) {
                        player.frame((avatar, seconds) -> avatar.moveTo(at(samples, world.nowMs() - startMs)));
                        assertThat(player.corrections())
                                .as("mover %s after %d ms", id, world.nowMs() - startMs)
                                .isEmpty();
                    }
                    assertThat(player.position().distanceTo(samples.get(samples.size() - 1)))
                            .isLessThan(1);
                    player.leave();
                }));
    }

    private static Vec3 at(List<Vec3> samples, long timeMs) {
        double index = Math.min(timeMs / SAMPLE_MS, samples.size() - 1);
        int before = Math.min((int) index, samples.size() - 2);
        return samples.get(before).towards(samples.get(before + 1), index - before);
    }

    private static Map<String, List<Vec3>> read(Path csv) throws IOException {
        Map<String, List<Vec3>> movers = new TreeMap<>();
        List<String> lines = Files.readAllLines(csv);
        for (String line : lines.subList(1, lines.size())) {
            String[] cells = line.split(",", -1);
            movers.computeIfAbsent(cells[1], id -> new ArrayList<>())
                    .add(new Vec3(
                            Double.parseDouble(cells[2]), Double.parseDouble(cells[3]), Double.parseDouble(cells[4])));
        }
        return movers;
    }
}
