package dev.plesio.testkit.sim.solids;

import static dev.plesio.game.Transaction.because;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.arrive;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.gold;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.await;
import static java.time.Duration.ofMillis;

import com.google.protobuf.Message;
import dev.plesio.client.Action;
import dev.plesio.game.Npc;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.testkit.masonry.Fence;
import dev.plesio.testkit.masonry.Gate;
import dev.plesio.testkit.masonry.Wall;
import dev.plesio.testkit.scripted.Hit;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** A {@link ScriptedGame} with walls of 1 by 1 m, and fences and gates of 4 by 0.2 m. */
final class Masonry {
    static final Wall WALL = Wall.getDefaultInstance();
    static final Fence FENCE = Fence.getDefaultInstance();
    static final Orientation TURNED = new Orientation(0, 0, Math.PI / 2);
    static final int PRICE = 10;

    final ScriptedGame game = new ScriptedGame();
    private final List<BiConsumer<Zone, Npc>> npcRules = new ArrayList<>();

    Setup setup() {
        return setup(rules -> {});
    }

    Setup setup(Consumer<Rules> more) {
        return game.setup(kinds -> {
            Rules rules = kinds.rules();
            List.of(
                            rules.npcs(Wall.class).solid(1, 1, 3),
                            rules.npcs(Fence.class).solid(4, 0.2, 1),
                            rules.npcs(Gate.class).solid(4, 0.2, 3).openWhen("open"))
                    .forEach(kind -> kind.on(
                            Hit.class,
                            (zone, npc, hit) -> npcRules.get(hit.getNumber()).accept(zone, npc)));
            rules.lasting(Wall.class);
            rules.lasting(Gate.class);
            more.accept(rules);
        });
    }

    /** A message that has a solid entity run a rule. */
    Hit running(BiConsumer<Zone, Npc> rule) {
        npcRules.add(rule);
        return ScriptedGame.hit(npcRules.size() - 1);
    }

    /** Has a solid entity run a rule, and waits until clients have the result. */
    void change(Simulation sim, SimPlayer by, long id, BiConsumer<Zone, Npc> rule) {
        game.act(sim, by, (zone, me) -> zone.send(id, running(rule)));
        sim.run(ofMillis(500));
    }

    /** Spawns something that runs along y. */
    long across(Simulation sim, SimPlayer by, Message state, Vec3 position) {
        return game.spawn(sim, by, state, position, npc -> npc.face(TURNED));
    }

    SimPlayer rich(Simulation sim, String name, Vec3 position) {
        SimPlayer player = arrive(sim, name, position);
        player.link().setReconnectAllowed(true);
        await(sim, commit(player, (zone, me) -> because("gift").mint(me, "gold", 1_000)));
        return player;
    }

    Action buy(SimPlayer builder, Message state, Vec3 position) {
        return commit(
                builder, (zone, me) -> because("build").burn(me, "gold", PRICE).spawn(state, position));
    }

    Action commit(SimPlayer player, BiFunction<Zone, Player, Transaction> transaction) {
        return game.startAction(player, (zone, me) -> Verdict.accept().ifCommitted(transaction.apply(zone, me)));
    }

    static long spent(Simulation sim, SimPlayer player) {
        return 1_000 - gold(sim, Owner.character(player.id()));
    }

    static boolean isOpenFor(SimPlayer player, Vec3 position) {
        return player.client().world().orElseThrow().terrain().isOpen(position);
    }
}
