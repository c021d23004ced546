package dev.plesio.examples.herd;

import dev.plesio.examples.herd.v1.Sheep;
import dev.plesio.examples.herd.v1.Tuning;
import dev.plesio.game.Game;
import dev.plesio.game.Npc;
import dev.plesio.game.Rules;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;

/** Spawns a flock for each player. Every sheep runs a rule on every tick, which keeps it walking around walls. */
public final class Herd implements Game {
    private static final Duration TICK = Duration.ofMillis(50);
    private static final double WANDER_M = 15;

    private final UpdateStats stats = new UpdateStats();

    @Override
    public void define(Rules rules) {
        Tuning tuning = rules.settings(Tuning.newBuilder().setSheepPerPlayer(20).build());
        rules.npcs(Sheep.class).maxSpeed(3).every(TICK, this::wander);
        rules.onJoin((zone, player) -> {
            for (int i = 0; i < tuning.getSheepPerPlayer(); i++) {
                zone.spawn(Sheep.getDefaultInstance(), player.position());
            }
            stats.spawned.add(tuning.getSheepPerPlayer());
        });
        rules.onNodeStart(stats::start);
        rules.onNodeStop(stats::stop);
    }

    private void wander(Zone zone, Npc sheep) {
        if (!sheep.isMoving()) {
            sheep.walkTo(sheep.position()
                    .plus(Vec3.of(
                            zone.random().nextDouble(-WANDER_M, WANDER_M),
                            zone.random().nextDouble(-WANDER_M, WANDER_M))));
        }
        (sheep.isMoving() ? stats.walking : stats.standing).increment();
    }
}
