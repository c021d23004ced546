package dev.plesio.examples.arena.combat;

import dev.plesio.examples.arena.common.Health;
import dev.plesio.examples.arena.common.Points;
import dev.plesio.examples.arena.v1.Bolt;
import dev.plesio.examples.arena.v1.Cast;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Hit;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.examples.arena.v1.Wolf;
import dev.plesio.game.Entity;
import dev.plesio.game.Npc;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;

/**
 * The frost bolt: a projectile that flies straight, across zone borders, and damages and slows the first wolf it hits.
 */
public record Bolts(Tuning tuning) {
    public static final int MANA = 25;
    public static final double RANGE_M = 20;

    private static final double SPEED = 25;
    private static final double RADIUS_M = 1;

    public void define(Rules rules) {
        rules.onAction(Cast.class, Health.ifAlive(this::cast));
        rules.npcs(Bolt.class).maxSpeed(SPEED).onTouch(RADIUS_M, this::touch).onArrive((zone, bolt) -> bolt.remove());
    }

    /** Deducts the mana. Bots use this same function for client-side prediction. */
    public static Fighter pay(Fighter fighter, Cast cast) {
        return fighter.toBuilder()
                .setMana(Math.max(0, fighter.getMana() - MANA))
                .build();
    }

    private Verdict cast(Zone zone, Player player, Cast cast) {
        Fighter fighter = player.state(Fighter.class);
        if (!Float.isFinite(cast.getHeading())) {
            return Verdict.refuse("aim somewhere");
        }
        if (fighter.getMana() < MANA) {
            return Verdict.refuse("not enough mana");
        }
        if (zone.random().nextDouble() < tuning.getFizzleChance()) {
            return Verdict.refuse("the spell fizzles");
        }
        player.setState(pay(fighter, cast));
        Npc bolt = zone.spawn(Bolt.newBuilder().setCaster(player.id()).build(), player.position());
        bolt.flyTo(player.position().plus(Points.step(cast.getHeading(), RANGE_M)));
        return Verdict.accept();
    }

    private void touch(Zone zone, Npc bolt, Entity other) {
        if (other.is(Wolf.class)) {
            zone.send(
                    other,
                    Hit.newBuilder()
                            .setAttacker(bolt.state(Bolt.class).getCaster())
                            .setDamage(tuning.getBoltDamage())
                            .setChills(true)
                            .build());
            bolt.remove();
        }
    }
}
