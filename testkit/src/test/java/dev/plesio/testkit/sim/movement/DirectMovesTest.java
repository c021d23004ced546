package dev.plesio.testkit.sim.movement;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Login;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.RawClient;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Moves that go straight from the connection to the zone, and that the player actor hears of later. */
class DirectMovesTest {
    private static final Vec3 START = Vec3.of(60, 60);

    @Test
    void playerActorHearsOfTenMovesASecondOnce() {
        Setup.DEFAULT.run(3, sim -> {
            Mover ann = new Mover(sim);
            List<Object> sent = record(sim);

            ann.zigzag(50);
            sim.run(ofMillis(1_100));

            assertThat(sent).filteredOn(ToConnection.Moved.class::isInstance).hasSize(50);
            assertThat(sent).noneMatch(ToPlayer.Commands.class::isInstance);
            assertThat(sent).filteredOn(ToPlayer.Here.class::isInstance).hasSizeBetween(4, 6);
        });
    }

    @Test
    void moveIsPublishedWithoutWaitingForATick() {
        Setup.DEFAULT.run(3, sim -> {
            Mover ann = new Mover(sim);
            List<Object> sent = record(sim);

            ann.zigzag(1);

            assertThat(sent)
                    .map(message -> message.getClass().getSimpleName())
                    .containsSubsequence("Moves", "ToReplica", "Moved");
        });
    }

    @Test
    void playerActorHearsOfAStopAtOnce() {
        Setup.DEFAULT.run(3, sim -> {
            Mover ann = new Mover(sim);
            List<Object> sent = record(sim);

            ann.move(Vec3.of(0, 0));

            assertThat(sent).anyMatch(ToPlayer.Here.class::isInstance);
        });
    }

    @Test
    void movesThatOnlyACrashedZoneHadAreSentAgain() {
        for (boolean playerActorToo : List.of(false, true)) {
            Setup.DEFAULT.run(5, sim -> {
                Mover ann = new Mover(sim);
                ann.zigzag(5);
                EntityState before = ann.avatar();

                sim.crashZone(before.zone());
                if (playerActorToo) {
                    sim.crashPlayer(before.id());
                }
                sim.run(ofSeconds(4));

                assertThat(ann.avatar().lastCommand()).isEqualTo(before.lastCommand());
                assertThat(ann.avatar().motion()).isEqualTo(before.motion());
                assertThat(ann.client.refusals()).isEmpty();
                assertThat(ann.client.isPlaying()).isTrue();
            });
        }
    }

    @Test
    void lostMoveTakesEffectOnceByWayOfThePlayerActor() {
        for (Class<?> lost : List.of(ToZone.Moves.class, ToConnection.Moved.class)) {
            Setup.DEFAULT.run(3, sim -> {
                Mover ann = new Mover(sim);
                long moves = sim.count(Counters.Event.MOVES);
                sim.lose(lost::isInstance);

                ann.zigzag(3);
                sim.run(ofSeconds(1));

                assertThat(sim.count(Counters.Event.MOVES)).isEqualTo(moves + 3);
                assertThat(ann.client.refusals()).isEmpty();
            });
        }
    }

    @Test
    void lateMoveOfAReplacedSessionIsDeclined() {
        Setup.DEFAULT.run(3, sim -> {
            Mover ann = new Mover(sim);
            List<ToZone.Moves> late = new ArrayList<>();
            sim.lose(message ->
                    (message instanceof ToZone.Moves moves && late.add(moves)) || message instanceof ToPlayer.Commands);
            ann.zigzag(1);
            sim.join("ann", Login.guest("ann"));
            EntityState before = ann.avatar();
            assertThat(before.epoch()).isEqualTo(late.get(0).epoch());

            sim.lose(message -> false);
            sim.bus().toZone(before.zone(), late.get(0));
            sim.run(ofMillis(5));

            assertThat(ann.avatar().lastCommand()).isEqualTo(before.lastCommand());
        });
    }

    private static List<Object> record(Simulation sim) {
        List<Object> sent = new ArrayList<>();
        sim.lose(message -> !sent.add(message));
        return sent;
    }

    /** A client that has begun to walk, and whose player actor knows that. */
    private static final class Mover {
        final Simulation sim;
        final RawClient client;
        Vec3 position = START;

        Mover(Simulation sim) {
            this.sim = sim;
            this.client = sim.joinRaw("ann", START);
            sim.run(ofSeconds(1));
            move(Vec3.of(1, 0));
        }

        void zigzag(int moves) {
            for (int i = 0; i < moves; i++) {
                move(Vec3.of(1, i % 2 == 0 ? 1 : -1));
            }
        }

        void move(Vec3 velocity) {
            client.send(Motion.walking(client.worldTimeMs(), position, velocity));
            position = position.plus(velocity.times(0.1));
            sim.run(ofMillis(100));
        }

        EntityState avatar() {
            return sim.owned(client.id()).orElseThrow();
        }
    }
}
