package dev.plesio.examples.sandbox;

import dev.plesio.examples.sandbox.v1.Coin;
import dev.plesio.examples.sandbox.v1.DropCoin;
import dev.plesio.examples.sandbox.v1.PickUp;
import dev.plesio.game.Npc;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;

/** A dropped coin is seen only from nearby. Of two settlers who pick it up, one gets it. */
final class Coins {
    private Coins() {}

    static void define(Rules rules) {
        rules.lasting(Coin.class);
        rules.npcs(Coin.class).viewRadius(20);
        rules.onAction(DropCoin.class, Coins::drop);
        rules.onAction(
                PickUp.class,
                (zone, settler, pickUp) -> Reach.of(
                        zone,
                        settler,
                        pickUp.getCoin(),
                        Coin.class,
                        coin -> Verdict.accept()
                                .ifCommitted(Transaction.because("pick up")
                                        .moveAll(coin, settler)
                                        .remove(coin))));
    }

    private static Verdict drop(Zone zone, Player settler, DropCoin drop) {
        Npc coin = zone.spawn(Coin.newBuilder().setOwner(settler.id()).build(), settler.position());
        return Verdict.accept()
                .ifCommitted(Transaction.because("drop").spawn(coin).move(settler, coin, Sandbox.COIN, 1));
    }
}
