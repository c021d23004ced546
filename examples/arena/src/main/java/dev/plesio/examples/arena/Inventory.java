package dev.plesio.examples.arena;

import dev.plesio.examples.arena.v1.Drink;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Sword;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.game.Answer;
import dev.plesio.game.Kind;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import java.time.Duration;
import java.util.Optional;

/**
 * What a fighter owns. Gold and potions are stacks, and each {@link Sword} is a unique item. They are valuables and not
 * state, so they change only by transactions, and no crash loses or doubles one.
 */
record Inventory(Tuning tuning) {
    static final String GOLD = "gold";
    static final String POTIONS = "potions";

    void define(Rules rules, Kind<Player> fighters) {
        rules.onJoin(this::outfit);
        rules.onAction(Drink.class, Fighters.ifAlive(this::drink));
        fighters.onAnswer(Drink.class, this::heal);
    }

    /** A fighter strikes with the best of its swords. */
    static int edgeOf(Player player) {
        return player.holdings().items().stream()
                .flatMap(item -> item.as(Sword.class).stream())
                .mapToInt(Sword::getEdge)
                .max()
                .orElse(0);
    }

    static Optional<Sword> swordOf(Player player, long id) {
        return player.holdings().item(id).flatMap(item -> item.as(Sword.class));
    }

    /** Death costs half of one's gold. */
    static void forfeit(Zone zone, Player player) {
        long half = player.holdings().count(GOLD) / 2;
        if (half > 0) {
            zone.transact(Transaction.because("death").burn(player, GOLD, half));
        }
    }

    /** The key keeps it to one outfit, and the saved field spares the store the question at every later login. */
    private void outfit(Zone zone, Player player) {
        if (!player.state(Fighter.class).getOutfitted()) {
            zone.transact(Transaction.because("outfit")
                    .once("outfit " + player.id())
                    .mint(player, GOLD, tuning.getStartingGold())
                    .mint(player, POTIONS, 1)
                    .saving(Fighter.newBuilder().setOutfitted(true).build(), Fighter.OUTFITTED_FIELD_NUMBER));
        }
    }

    /** The fighter may die while the store is at work, so the effect waits for the answer. */
    private Verdict drink(Zone zone, Player player, Drink drink) {
        if (player.state(Fighter.class).getHealth() >= tuning.getFighterHealth()) {
            return Verdict.refuse("you are not hurt");
        }
        zone.transact(Transaction.because("drink").burn(player, POTIONS, 1), drink);
        return Verdict.defer(Duration.ofMinutes(1));
    }

    private void heal(Zone zone, Player player, Answer<Drink> answer) {
        if (answer.outcome() != Answer.Outcome.DONE) {
            player.decide(Verdict.refuse(answer.reason()));
            return;
        }
        if (Fighters.isAlive(player)) {
            player.setState(player.state(Fighter.class).toBuilder()
                    .setHealth(tuning.getFighterHealth())
                    .build());
        }
        player.decide(Verdict.accept());
    }
}
