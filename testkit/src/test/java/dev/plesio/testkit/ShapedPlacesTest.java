package dev.plesio.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Game;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.farm.Farmer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShapedPlacesTest {
    private static final String MAP = """
            <map width="40" height="40" tilewidth="1" tileheight="1"><objectgroup>
              <object name="wedge" type="spot" x="10" y="10"><polygon points="0,0 10,0 0,10"/></object>
              <object name="wire" type="spot" x="22" y="2"><polyline points="0,0 10,10"/></object>
              <object type="collision" width="1" height="1"/>
            </objectgroup></map>""";

    @Test
    void placesAreEnteredAndLeftAtTheirEdges(@TempDir Path folder) throws Exception {
        List<String> seen = new ArrayList<>();
        Game game = rules -> rules.players(Farmer.class)
                .onEnter("spot", (zone, me, place) -> seen.add("into " + place.name()))
                .onExit("spot", (zone, me, place) -> seen.add("out of " + place.name()));
        Path map = Files.writeString(folder.resolve("spots.tmx"), MAP);

        TestWorld.of(game).set("world.map=" + map).run(world -> {
            seen.clear();
            TestPlayer ann = world.join("ann", Vec3.of(19, 19));
            ann.walkTo(Vec3.of(16, 16));
            assertThat(seen).isEmpty();

            ann.walkTo(Vec3.of(13, 13));
            assertThat(seen).containsExactly("into wedge");

            ann.walkTo(Vec3.of(19, 13));
            ann.walkTo(Vec3.of(24, 10));
            assertThat(seen).containsExactly("into wedge", "out of wedge");

            ann.walkTo(Vec3.of(30, 4));
            world.run(Duration.ofSeconds(1));
            assertThat(seen).endsWith("out of wedge", "into wire", "out of wire");
        });
    }
}
