package dev.plesio.examples.arena.combat;

import dev.plesio.examples.arena.common.Health;
import dev.plesio.examples.arena.economy.Inventory;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Strike;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.examples.arena.v1.Wolf;
import dev.plesio.game.Entity;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import java.util.Optional;

/** Sword attacks, with lag compensation: a strike is judged by what the attacker's screen showed. */
public record Melee(Tuning tuning) {
    public static final double REACH_M = 2.5;
    public static final long COOLDOWN_MS = 500;

    private static final double KNOCK_BACK_M = 2;

    public void define(Rules rules) {
        rules.onAction(Strike.class, Health.ifAlive(this::strike));
    }

    private Verdict strike(Zone zone, Player player, Strike strike) {
        Fighter fighter = player.state(Fighter.class);
        if (zone.nowMs() < fighter.getNextStrikeMs()) {
            return Verdict.refuse("too soon");
        }
        Optional<Entity> target = zone.asSeenBy(player)
                .find(strike.getTarget())
                .filter(seen -> player.distanceTo(seen) <= REACH_M)
                .filter(seen -> zone.hasLineOfSight(player.position(), seen.position()));
        if (target.isEmpty()) {
            return Verdict.refuse("out of reach");
        }
        if (!isEnemy(fighter, target.get())) {
            return Verdict.refuse("not a foe");
        }
        player.setState(
                fighter.toBuilder().setNextStrikeMs(zone.nowMs() + COOLDOWN_MS).build());
        zone.send(
                target.get(),
                HitEffects.by(player)
                        .setDamage(tuning.getStrikeDamage() + Inventory.damageBonusOf(player))
                        .setKnockBackM(KNOCK_BACK_M)
                        .build());
        return Verdict.accept();
    }

    /** Enemies are wolves, and fighters outside the attacker's party. */
    private static boolean isEnemy(Fighter fighter, Entity other) {
        if (other.is(Fighter.class)) {
            return fighter.getParty().isEmpty()
                    || !fighter.getParty().equals(other.state(Fighter.class).getParty());
        }
        return other.is(Wolf.class);
    }
}
