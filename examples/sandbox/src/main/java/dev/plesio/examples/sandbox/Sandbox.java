package dev.plesio.examples.sandbox;

import dev.plesio.examples.sandbox.v1.Build;
import dev.plesio.examples.sandbox.v1.Settler;
import dev.plesio.game.Game;
import dev.plesio.game.Kind;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;

/** Settlers build walls, keep coins in chests, ride carts and write to each other. Each feature has a class. */
public final class Sandbox implements Game {
    static final String COIN = "coin";
    static final String STONE = "stone";
    static final int STARTING_COINS = 20;
    static final int STARTING_STONE = 40;

    @Override
    public void define(Rules rules) {
        rules.messages(Build.getDescriptor().getFile());
        Kind<Player> settlers = rules.players(Settler.class);
        rules.onJoin((zone, settler) -> zone.transact(Transaction.because("arrival")
                .once("arrival " + settler.id())
                .mint(settler, COIN, STARTING_COINS)
                .mint(settler, STONE, STARTING_STONE)));

        Building.define(rules);
        Quarry.define(rules, settlers);
        Chests.define(rules);
        Coins.define(rules);
        Carts.define(rules);
        Giants.define(rules);
        Skies.define(rules);
        Leaderboards.define(rules);
        Post.define(rules);
    }
}
