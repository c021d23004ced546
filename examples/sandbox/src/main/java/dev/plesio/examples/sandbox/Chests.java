package dev.plesio.examples.sandbox;

import dev.plesio.examples.sandbox.v1.Chest;
import dev.plesio.examples.sandbox.v1.Deposit;
import dev.plesio.examples.sandbox.v1.OpenChest;
import dev.plesio.examples.sandbox.v1.Share;
import dev.plesio.examples.sandbox.v1.ShareChest;
import dev.plesio.game.Entity;
import dev.plesio.game.Npc;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import java.util.function.Function;

/** A chest holds coins, and everyone who has opened it sees them change. */
final class Chests {
    private Chests() {}

    static void define(Rules rules) {
        rules.lasting(Chest.class);
        rules.npcs(Chest.class).solid(0.8, 0.8, 0.6).onRequest(Share.class, Chests::share);
        rules.onAction(
                OpenChest.class,
                (zone, settler, open) -> use(zone, settler, open.getChest(), chest -> {
                    settler.openHoldings(chest);
                    return Verdict.accept();
                }));
        rules.onAction(
                Deposit.class,
                (zone, settler, deposit) ->
                        use(zone, settler, deposit.getChest(), chest -> deposit(settler, chest, deposit.getCoins())));
        // Only a chest's own rule can change its state, so it gives the verdict.
        rules.onAction(
                ShareChest.class,
                (zone, settler, share) -> Reach.of(
                        zone,
                        settler,
                        share.getChest(),
                        Chest.class,
                        chest -> Verdict.ask(
                                chest,
                                Share.newBuilder()
                                        .setSettler(settler.id())
                                        .setShared(share.getShared())
                                        .build())));
    }

    private static Verdict use(Zone zone, Player settler, long id, Function<Entity, Verdict> rule) {
        return Reach.of(zone, settler, id, Chest.class, chest -> {
            Chest state = chest.state(Chest.class);
            return state.getShared() || state.getOwner() == settler.id() ? rule.apply(chest) : Verdict.refuse("locked");
        });
    }

    private static Verdict deposit(Player settler, Entity chest, long coins) {
        if (coins == 0) {
            return Verdict.refuse("no coins");
        }
        return Verdict.accept()
                .ifCommitted(
                        coins > 0
                                ? Transaction.because("deposit").move(settler, chest, Sandbox.COIN, coins)
                                : Transaction.because("withdrawal").move(chest, settler, Sandbox.COIN, -coins));
    }

    private static Verdict share(Zone zone, Npc chest, Share share) {
        Chest state = chest.state(Chest.class);
        if (state.getOwner() != share.getSettler()) {
            return Verdict.refuse("not yours");
        }
        chest.setState(state.toBuilder().setShared(share.getShared()).build());
        return Verdict.accept();
    }
}
