package dev.plesio.examples.market;

import dev.plesio.examples.market.v1.Trade;
import dev.plesio.game.Game;
import dev.plesio.game.Holder;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;

/**
 * Gives each character gold and grain once, and after that only transfers them. Sellers are not asked for consent, so
 * that a trade costs exactly one transaction. The arena shows how to trade with consent.
 */
public final class Market implements Game {
    static final String GOLD = "gold";
    static final String GRAIN = "grain";
    static final int STARTING_AMOUNT = 1_000;

    @Override
    public void define(Rules rules) {
        rules.onJoin(Market::giveStartingGoods);
        rules.onAction(Trade.class, Market::trade);
    }

    private static void giveStartingGoods(Zone zone, Player player) {
        zone.transact(Transaction.because("starting stock")
                .once("stock " + player.id())
                .mint(player, GOLD, STARTING_AMOUNT)
                .mint(player, GRAIN, STARTING_AMOUNT));
    }

    private static Verdict trade(Zone zone, Player buyer, Trade trade) {
        Holder seller = Holder.character(trade.getSeller());
        return Verdict.accept()
                .ifCommitted(Transaction.because("trade")
                        .move(buyer, seller, GOLD, trade.getGold())
                        .move(seller, buyer, GRAIN, trade.getGrain()));
    }
}
