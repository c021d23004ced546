package dev.plesio.examples.arena;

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

/** The sword. A strike is judged by what the attacker's screen showed, so lag does not make it miss. */
record Melee(Tuning tuning) {
    static final double REACH_M = 2.5;
    static final long COOLDOWN_MS = 500;

    private static final double KNOCK_BACK_M = 2;

    void define(Rules rules) {
        rules.onAction(Strike.class, Fighters.ifAlive(this::strike));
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
        if (!isFoe(fighter, target.get())) {
            return Verdict.refuse("not a foe");
        }
        player.setState(
                fighter.toBuilder().setNextStrikeMs(zone.nowMs() + COOLDOWN_MS).build());
        zone.send(
                target.get(),
                Hits.by(player)
                        .setDamage(tuning.getStrikeDamage() + Inventory.edgeOf(player))
                        .setKnockBackM(KNOCK_BACK_M)
                        .build());
        return Verdict.accept();
    }

    /** Wolves, and fighters outside one's own party. */
    private static boolean isFoe(Fighter fighter, Entity other) {
        if (other.is(Fighter.class)) {
            return fighter.getParty().isEmpty()
                    || !fighter.getParty().equals(other.state(Fighter.class).getParty());
        }
        return other.is(Wolf.class);
    }
}
