package dev.plesio.examples.herd;

import dev.plesio.examples.herd.v1.Sheep;
import dev.plesio.examples.herd.v1.Tuning;
import dev.plesio.game.Game;
import dev.plesio.game.Npc;
import dev.plesio.game.Rules;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;

/** Each player brings a flock. Every sheep has a rule that runs on every tick, and keeps it walking round the walls. */
public final class Herd implements Game {
    private static final Duration TICK = Duration.ofMillis(50);
    private static final double STROLL_M = 15;

    private final Tally tally = new Tally();

    @Override
    public void define(Rules rules) {
        Tuning tuning = rules.settings(Tuning.newBuilder().setSheepPerPlayer(20).build());
        rules.npcs(Sheep.class).maxSpeed(3).every(TICK, this::graze);
        rules.onJoin((zone, player) -> {
            for (int i = 0; i < tuning.getSheepPerPlayer(); i++) {
                zone.spawn(Sheep.getDefaultInstance(), player.position());
            }
            tally.spawned.add(tuning.getSheepPerPlayer());
        });
        rules.onNodeStart(tally::start);
        rules.onNodeStop(tally::stop);
    }

    private void graze(Zone zone, Npc sheep) {
        if (!sheep.isMoving()) {
            sheep.walkTo(sheep.position()
                    .plus(Vec3.of(
                            zone.random().nextDouble(-STROLL_M, STROLL_M),
                            zone.random().nextDouble(-STROLL_M, STROLL_M))));
        }
        (sheep.isMoving() ? tally.walking : tally.standing).increment();
    }
}
