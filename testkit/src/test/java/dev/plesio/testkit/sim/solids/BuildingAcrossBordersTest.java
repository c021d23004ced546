package dev.plesio.testkit.sim.solids;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.npcs;
import static dev.plesio.testkit.sim.solids.Masonry.PRICE;
import static dev.plesio.testkit.sim.solids.Masonry.WALL;
import static dev.plesio.testkit.sim.solids.Masonry.spent;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import org.junit.jupiter.api.Test;

/** One zone tracks what a player has built in the next, and one of the two crashes. */
class BuildingAcrossBordersTest {
    private static final ZoneKey TRACKER = new ZoneKey(0, 0);
    private static final ZoneKey OWNER = new ZoneKey(1, 0);
    private static final Vec3 HOME = Vec3.of(120, 60);
    private static final Vec3 SPOT = Vec3.of(140, 60);

    private final Masonry masonry = new Masonry();

    @Test
    void wallReturnsToItsCrashedZoneThoughTheTrackersFirstQuestionsAreLost() {
        masonry.setup().run(2, sim -> {
            SimPlayer ann = builderOfAWall(sim);

            sim.lose(message -> message instanceof ToZone.Forward);
            sim.crashZone(OWNER);
            sim.run(ofMillis(1_500));
            sim.lose(message -> false);
            sim.run(ofSeconds(4));

            assertThat(npcs(sim)).hasSize(1);
            assertThat(ann.client().solids()).hasSize(1);
        });
    }

    @Test
    void crashedZoneGivesOutNoSpotUntilItsWallsAreBack() {
        masonry.setup().run(2, sim -> {
            SimPlayer ann = builderOfAWall(sim);

            sim.lose(message ->
                    message instanceof ToZone.Admit admit && admit.entity().isNpc());
            sim.crashZone(OWNER);
            masonry.buy(ann, WALL, SPOT);
            sim.run(ofSeconds(1));
            sim.lose(message -> false);
            sim.settle();

            assertThat(npcs(sim)).hasSize(1);
            assertThat(spent(sim, ann)).isEqualTo(PRICE);
        });
    }

    @Test
    void paidWallAppearsThoughItsTrackerCrashesBeforeReadingItsRow() {
        masonry.setup().run(2, sim -> {
            SimPlayer ann = masonry.rich(sim, "ann", HOME);
            sim.failStoreRequests(request -> request instanceof Request.ReadNpcs);
            masonry.buy(ann, WALL, SPOT);
            sim.run(ofSeconds(1));
            assertThat(spent(sim, ann)).isEqualTo(PRICE);
            assertThat(npcs(sim)).isEmpty();

            sim.crashZone(TRACKER);
            sim.failStoreRequests(request -> false);
            sim.run(ofSeconds(6));

            assertThat(ann.client().solids()).hasSize(1);
        });
    }

    private SimPlayer builderOfAWall(Simulation sim) {
        SimPlayer ann = masonry.rich(sim, "ann", HOME);
        masonry.buy(ann, WALL, SPOT);
        // For longer than the transaction is watched.
        sim.run(ofSeconds(41));
        assertThat(npcs(sim)).hasSize(1);
        return ann;
    }
}
