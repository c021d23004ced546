package dev.plesio.examples.sandbox;

import dev.plesio.examples.sandbox.v1.Delivered;
import dev.plesio.examples.sandbox.v1.OrderStone;
import dev.plesio.game.Kind;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import java.time.Duration;

/** Paying for stone and starting the timer of its delivery are one transaction, so no crash loses an order. */
final class Quarry {
    static final int STONE_PER_COIN = 4;
    static final Duration DELIVERY_TIME = Duration.ofSeconds(10);

    private Quarry() {}

    static void define(Rules rules, Kind<Player> settlers) {
        rules.lasting(Delivered.class);
        rules.onAction(
                OrderStone.class,
                (zone, settler, order) -> Verdict.accept()
                        .ifCommitted(Transaction.because("order")
                                .burn(settler, Sandbox.COIN, 1)
                                .after(DELIVERY_TIME, Delivered.getDefaultInstance())));
        settlers.on(
                Delivered.class,
                (zone, settler, delivered) ->
                        zone.transact(Transaction.because("delivery").mint(settler, Sandbox.STONE, STONE_PER_COIN)));
    }
}
