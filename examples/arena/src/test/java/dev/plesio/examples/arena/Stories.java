package dev.plesio.examples.arena;

import com.google.protobuf.Message;
import dev.plesio.client.Action;
import dev.plesio.client.Replica;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.JoinParty;
import dev.plesio.examples.arena.v1.Strike;
import dev.plesio.examples.arena.v1.Wolf;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.SimPlayer;
import dev.plesio.testkit.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the arena's tests have in common. */
final class Stories {
    /** On the border between two zones. */
    static final Vec3 DEN = Vec3.of(128, 60);

    private Stories() {}

    /** Flat ground with these places. */
    static Setup arena(Place... places) {
        return Setup.DEFAULT.playing(new Arena()).on(Terrain.flat(512, 100), places);
    }

    static Place den(Map<String, String> properties) {
        return new Place("Lair", "den", DEN, 0, 0, properties);
    }

    static Action act(Simulation sim, SimPlayer player, Message message, Replica... targets) {
        Action action = player.client().messages().sendAimed(message, targets);
        sim.runUntil(() -> action.status() != Action.Status.PENDING);
        return action;
    }

    static Action strike(Simulation sim, SimPlayer player, long target) {
        return act(
                sim,
                player,
                Strike.newBuilder().setTarget(target).build(),
                player.client().replica(target).orElseThrow());
    }

    static Action joinParty(Simulation sim, SimPlayer player, String name) {
        return act(sim, player, JoinParty.newBuilder().setName(name).build());
    }

    static Fighter self(SimPlayer player) {
        return player.client().avatar().orElseThrow().state().as(Fighter.class).orElseThrow();
    }

    static List<Replica> inView(SimPlayer player, Class<? extends Message> kind) {
        return player.client().replicas().stream()
                .filter(replica -> replica.state().as(kind).isPresent())
                .toList();
    }

    /** Waits until the player has one of this kind in view. */
    static Replica await(Simulation sim, SimPlayer player, Class<? extends Message> kind) {
        sim.runUntil(() -> !inView(player, kind).isEmpty());
        return inView(player, kind).get(0);
    }

    /** Strikes the wolves that come within reach, until it has killed this many in all. */
    static void slay(Simulation sim, SimPlayer player, int kills) {
        while (self(player).getKills() < kills) {
            sim.runUntil(() -> wolfInReach(player).isPresent());
            strike(sim, player, wolfInReach(player).orElseThrow().id());
            sim.run(Duration.ofMillis(Melee.COOLDOWN_MS));
        }
    }

    static void walk(Simulation sim, SimPlayer player, Vec3... way) {
        player.walk(way);
        sim.runUntil(player::hasArrived);
    }

    static <M extends Message> List<M> heard(SimPlayer player, Class<M> type) {
        List<M> heard = new ArrayList<>();
        player.client().messages().on(type, (message, delivery) -> heard.add(message));
        return heard;
    }

    private static Optional<Replica> wolfInReach(SimPlayer player) {
        return inView(player, Wolf.class).stream()
                .filter(wolf -> wolf.position().groundDistanceTo(player.position()) < 2)
                .findFirst();
    }
}
