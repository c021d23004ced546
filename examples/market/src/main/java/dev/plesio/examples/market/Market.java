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
 * Each character is given gold and grain once in its life, and after that both only change hands. No seller is asked,
 * so that a trade is one transaction and nothing else. For trade by consent, see the arena.
 */
public final class Market implements Game {
    static final String GOLD = "gold";
    static final String GRAIN = "grain";
    static final int STARTING_STOCK = 1_000;

    @Override
    public void define(Rules rules) {
        rules.onJoin(Market::endow);
        rules.onAction(Trade.class, Market::trade);
    }

    private static void endow(Zone zone, Player player) {
        zone.transact(Transaction.because("starting stock")
                .once("stock " + player.id())
                .mint(player, GOLD, STARTING_STOCK)
                .mint(player, GRAIN, STARTING_STOCK));
    }

    private static Verdict trade(Zone zone, Player buyer, Trade trade) {
        Holder seller = Holder.character(trade.getSeller());
        return Verdict.accept()
                .ifCommitted(Transaction.because("trade")
                        .move(buyer, seller, GOLD, trade.getGold())
                        .move(seller, buyer, GRAIN, trade.getGrain()));
    }
}
