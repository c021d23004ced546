package dev.plesio.examples.arena.economy;

import dev.plesio.examples.arena.v1.Claim;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Sword;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;

/** A quest to kill wolves. Each character can claim its reward of gold and a sword once. */
public record Quest(Tuning tuning) {
    public static final Sword WOLFSBANE =
            Sword.newBuilder().setName("Wolfsbane").setEdge(10).setWorth(100).build();

    public void define(Rules rules) {
        rules.onAction(Claim.class, this::claim);
    }

    /**
     * Two quick claims both see the quest as unfinished, but the key lets only one commit. The field is saved in the
     * same transaction, so a crash cannot separate it from the reward.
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
