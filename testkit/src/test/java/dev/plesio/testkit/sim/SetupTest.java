package dev.plesio.testkit.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.game.Place;
import dev.plesio.game.World;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SetupTest {
    private static final Setup YARD = Setup.DEFAULT.playing(rules -> rules.map(World.MAIN, "maps/yard.tmx"));

    @Test
    void playersStartOnTheGamesOwnMapUnlessTheTestGivesGround() {
        assertThat(width(Setup.DEFAULT)).isEqualTo(512);
        assertThat(width(YARD.with("world.size=64"))).isEqualTo(64);
        assertThat(width(YARD.with("world.size=64").on(Terrain.drawn("...")))).isEqualTo(3);
        assertThat(width(YARD.map("pit", Terrain.drawn("...")))).isEqualTo(6);
        assertStartsAt(YARD, Vec3.of(2.5, 1.5));
    }

    @Test
    void drawnGroundHasSpawnPoints() {
        Vec3 start = Vec3.of(7.25, 0.5);

        assertStartsAt(YARD.on(Terrain.drawn("........."), new Place("start", "", start, 0, 0, Map.of())), start);
    }

    @Test
    void hooksRunAroundEachRunEvenOneThatFails() {
        List<String> events = new ArrayList<>();
        Setup setup = Setup.DEFAULT.playing(rules -> {
            rules.onNodeStart(() -> events.add("start"));
            rules.onNodeStop(() -> events.add("stop"));
        });

        setup.run(1, sim -> events.add("story"));
        assertThatThrownBy(() -> setup.run(1, sim -> Integer.parseInt("x"))).hasMessageContaining("replay with");

        assertThat(String.join(" ", events)).matches("(start story stop )+start stop");
    }

    @Test
    void stopHookThatThrowsFailsTheRun() {
        Setup setup = Setup.DEFAULT.playing(rules -> rules.onNodeStop(() -> {
            throw new IOException("no shop");
        }));

        assertThatThrownBy(() -> setup.run(1, sim -> {})).hasMessageContainingAll("stop hook 1 failed", "no shop");
    }

    private static void assertStartsAt(Setup setup, Vec3 start) {
        setup.with("world.free-spawn=false")
                .run(
                        1,
                        sim -> assertThat(sim.join("ann", Vec3.of(0.5, 0.5)).position())
                                .isEqualTo(start));
    }

    private static int width(Setup setup) {
        List<Integer> widths = new ArrayList<>();
        setup.run(1, sim -> widths.add(sim.world().terrain().width()));
        return widths.get(0);
    }
}
