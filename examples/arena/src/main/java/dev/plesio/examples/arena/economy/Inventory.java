package dev.plesio.examples.arena.economy;

import dev.plesio.examples.arena.common.Health;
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
 * A fighter's inventory. Gold and potions are stacks, and each {@link Sword} is a unique item. Unlike state, these
 * change only by transactions, so a crash cannot lose or duplicate them.
 */
public record Inventory(Tuning tuning) {
    public static final String GOLD = "gold";
    public static final String POTIONS = "potions";

    public void define(Rules rules, Kind<Player> fighters) {
        rules.onJoin(this::giveStartingItems);
        rules.onAction(Drink.class, Health.ifAlive(this::drink));
        fighters.onAnswer(Drink.class, this::heal);
    }

    /** The damage bonus of the fighter's best sword. */
    public static int damageBonusOf(Player player) {
        return player.holdings().items().stream()
                .flatMap(item -> item.as(Sword.class).stream())
                .mapToInt(Sword::getEdge)
                .max()
                .orElse(0);
    }

    static Optional<Sword> swordOf(Player player, long id) {
        return player.holdings().item(id).flatMap(item -> item.as(Sword.class));
    }

    /** Dying costs half of the fighter's gold. */
    public static void chargeDeathPenalty(Zone zone, Player player) {
        long half = player.holdings().count(GOLD) / 2;
        if (half > 0) {
            zone.transact(Transaction.because("death").burn(player, GOLD, half));
        }
    }

    /** The key prevents a second gift. The saved field avoids a pointless transaction at every later login. */
    private void giveStartingItems(Zone zone, Player player) {
        if (!player.state(Fighter.class).getOutfitted()) {
            zone.transact(Transaction.because("outfit")
                    .once("outfit " + player.id())
                    .mint(player, GOLD, tuning.getStartingGold())
                    .mint(player, POTIONS, 1)
                    .saving(Fighter.newBuilder().setOutfitted(true).build(), Fighter.OUTFITTED_FIELD_NUMBER));
        }
    }

    /** Heals only after the transaction's answer, because the fighter may die while it is in flight. */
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
        if (Health.isAlive(player)) {
            player.setState(player.state(Fighter.class).toBuilder()
                    .setHealth(tuning.getFighterHealth())
                    .build());
        }
        player.decide(Verdict.accept());
    }
}
