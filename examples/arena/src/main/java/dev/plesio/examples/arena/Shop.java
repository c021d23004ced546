package dev.plesio.examples.arena;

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

/** The shop, which serves fighters wherever they are. No rule here looks at a purse: a transaction does its own check. */
record Shop(Tuning tuning) {
    private static final int SWORD_EDGE = 5;

    void define(Rules rules) {
        rules.onAction(Buy.class, Fighters.ifAlive(this::buy));
        rules.onAction(Sell.class, Fighters.ifAlive(Shop::sell));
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
                                .mintItem(player, forgeFor(player)));
            default -> Verdict.refuse("the shop has no such thing");
        };
    }

    /** The shop pays half of what a sword is worth. */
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

    private Sword forgeFor(Player player) {
        return sword().toBuilder().setMadeFor(player.name()).build();
    }

    Sword sword() {
        return Sword.newBuilder()
                .setName("Iron sword")
                .setEdge(SWORD_EDGE)
                .setWorth(tuning.getSwordPrice())
                .build();
    }
}
