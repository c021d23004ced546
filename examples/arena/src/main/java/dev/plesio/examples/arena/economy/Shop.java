package dev.plesio.examples.arena.economy;

import dev.plesio.examples.arena.common.Health;
import dev.plesio.examples.arena.v1.Buy;
import dev.plesio.examples.arena.v1.Sell;
import dev.plesio.examples.arena.v1.Sword;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import java.util.Optional;

/**
 * The shop, which works from anywhere. No rule checks the player's gold, because the transaction does that atomically.
 */
public record Shop(Tuning tuning) {
    private static final int SWORD_DAMAGE_BONUS = 5;

    public void define(Rules rules) {
        rules.onAction(Buy.class, Health.ifAlive(this::buy));
        rules.onAction(Sell.class, Health.ifAlive(Shop::sell));
    }

    private Verdict buy(Zone zone, Player player, Buy buy) {
        Transaction purchase = Transaction.because("purchase");
        return switch (buy.getWare()) {
            case WARE_POTION ->
                Verdict.accept()
                        .ifCommitted(purchase.burn(player, Inventory.GOLD, tuning.getPotionPrice())
                                .mint(player, Inventory.POTIONS, 1));
            case WARE_SWORD ->
                Verdict.accept()
                        .ifCommitted(purchase.burn(player, Inventory.GOLD, tuning.getSwordPrice())
                                .mintItem(player, newSwordFor(player)));
            default -> Verdict.refuse("the shop has no such thing");
        };
    }

    /** The shop pays half of a sword's worth. */
    private static Verdict sell(Zone zone, Player player, Sell sell) {
        Optional<Sword> sword = Inventory.swordOf(player, sell.getSword());
        if (sword.isEmpty()) {
            return Verdict.refuse("you have no such sword");
        }
        return Verdict.accept()
                .ifCommitted(Transaction.because("sale")
                        .burnItem(player, sell.getSword())
                        .mint(player, Inventory.GOLD, sword.get().getWorth() / 2));
    }

    private Sword newSwordFor(Player player) {
        return sword().toBuilder().setMadeFor(player.name()).build();
    }

    public Sword sword() {
        return Sword.newBuilder()
                .setName("Iron sword")
                .setEdge(SWORD_DAMAGE_BONUS)
                .setWorth(tuning.getSwordPrice())
                .build();
    }
}
