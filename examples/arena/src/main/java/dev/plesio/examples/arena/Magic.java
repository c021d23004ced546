package dev.plesio.examples.arena;

import dev.plesio.examples.arena.v1.Cast;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Herald;
import dev.plesio.examples.arena.v1.Rest;
import dev.plesio.game.Player;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;

/** Spells and mana. A client predicts an action with the same function that its rule applies. */
final class Magic {
    static final int FULL_MANA = 100;
    static final int SPELL_MANA = 25;

    private static final double FIZZLE_CHANCE = 0.15;
    private static final long REST_EVERY_MS = 10_000;
    private static final int RENOWN_FOR_NEWS = 100;

    private Magic() {}

    static Fighter afterCast(Fighter fighter, Cast cast) {
        return fighter.toBuilder()
                .setMana(Math.max(0, fighter.getMana() - SPELL_MANA))
                .setRenown(fighter.getRenown() + 1)
                .build();
    }

    static Fighter afterRest(Fighter fighter, Rest rest) {
        return fighter.toBuilder().setMana(FULL_MANA).build();
    }

    static Verdict cast(Zone zone, Player player, Cast cast) {
        Fighter fighter = player.state(Fighter.class);
        if (fighter.getMana() < SPELL_MANA) {
            return Verdict.refuse("not enough mana");
        }
        if (zone.random().nextDouble() < FIZZLE_CHANCE) {
            return Verdict.refuse("the spell fizzles");
        }
        Fighter after = afterCast(fighter, cast);
        player.setState(after);
        if (after.getRenown() == RENOWN_FOR_NEWS) {
            zone.announce(Herald.newBuilder()
                    .setText(player.name() + " is now a master of magic")
                    .build());
        }
        return Verdict.accept();
    }

    static Verdict rest(Zone zone, Player player, Rest rest) {
        Fighter fighter = player.state(Fighter.class);
        if (zone.nowMs() - fighter.getRestedAtMs() < REST_EVERY_MS) {
            return Verdict.refuse("too soon to rest again");
        }
        player.setState(
                afterRest(fighter, rest).toBuilder().setRestedAtMs(zone.nowMs()).build());
        return Verdict.accept();
    }
}
