package dev.plesio.examples.arena.common;

import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.game.Entity;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;

/** Checks whether a fighter is alive. */
public final class Health {
    private Health() {}

    /** Wraps an action's rule, so that the action is refused while the player is dead. */
    public static <M> Rules.ActionRule<M> ifAlive(Rules.ActionRule<M> rule) {
        return (zone, player, action) ->
                isAlive(player) ? rule.judge(zone, player, action) : Verdict.refuse("you are dead");
    }

    public static boolean isAlive(Entity fighter) {
        return fighter.state(Fighter.class).getHealth() > 0;
    }
}
