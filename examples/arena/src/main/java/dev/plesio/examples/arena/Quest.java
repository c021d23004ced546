package dev.plesio.examples.arena;

import dev.plesio.examples.arena.v1.Claim;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Sword;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;

/** Whoever has slain enough wolves may claim gold and a fine sword, once in a character's life. */
record Quest(Tuning tuning) {
    static final Sword WOLFSBANE =
            Sword.newBuilder().setName("Wolfsbane").setEdge(10).setWorth(100).build();

    void define(Rules rules) {
        rules.onAction(Claim.class, this::claim);
    }

    /**
     * Two claims in quick succession both find the quest undone, and the key lets only one of them commit. The field is
     * saved with the reward, so no crash leaves one without the other.
     */
    private Verdict claim(Zone zone, Player player, Claim claim) {
        Fighter fighter = player.state(Fighter.class);
        if (fighter.getQuestDone()) {
            return Verdict.refuse("you have had the reward");
        }
        if (fighter.getKills() < tuning.getQuestKills()) {
            return Verdict.refuse("wolves still to slay: " + (tuning.getQuestKills() - fighter.getKills()));
        }
        return Verdict.accept()
                .ifCommitted(Transaction.because("quest")
                        .once("quest " + player.id())
                        .mint(player, Inventory.GOLD, tuning.getQuestGold())
                        .mintItem(
                                player,
                                WOLFSBANE.toBuilder().setMadeFor(player.name()).build())
                        .saving(Fighter.newBuilder().setQuestDone(true).build(), Fighter.QUEST_DONE_FIELD_NUMBER));
    }
}
