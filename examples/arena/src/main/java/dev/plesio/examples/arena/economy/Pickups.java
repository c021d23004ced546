package dev.plesio.examples.arena.economy;

import dev.plesio.examples.arena.common.Health;
import dev.plesio.examples.arena.v1.Found;
import dev.plesio.examples.arena.v1.Grab;
import dev.plesio.examples.arena.v1.Loot;
import dev.plesio.examples.arena.v1.Reveal;
import dev.plesio.examples.arena.v1.Rot;
import dev.plesio.examples.arena.v1.Take;
import dev.plesio.game.Answer;
import dev.plesio.game.Entity;
import dev.plesio.game.Kind;
import dev.plesio.game.Npc;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Visibility;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Loot. A fighter asks the loot entity for its gold, and the verdict waits for the answer. The loot removes itself on
 * the first question, so only one of two simultaneous grabs succeeds, even from different nodes.
 */
public final class Pickups {
    public static final double REACH_M = 2;

    private static final Duration KILLER_ONLY = Duration.ofSeconds(5);
    private static final Duration LIFETIME = Duration.ofSeconds(30);

    private Pickups() {}

    public static void define(Rules rules, Kind<Player> fighters) {
        rules.onAction(Grab.class, Health.ifAlive(Pickups::grab));
        rules.npcs(Loot.class)
                .onQuestion(Take.class, Pickups::take)
                .on(Reveal.class, (zone, loot, timer) -> loot.setVisibility(Visibility.EVERYONE))
                .on(Rot.class, (zone, loot, timer) -> loot.remove());
        fighters.onAnswer(Take.class, Pickups::finishGrab);
    }

    public static void drop(Zone zone, Vec3 position, int gold, long killer) {
        Npc loot = zone.spawn(Loot.newBuilder().setGold(gold).build(), position);
        loot.setVisibility(Visibility.only(List.of(killer)));
        loot.after(KILLER_ONLY, Reveal.getDefaultInstance());
        loot.after(LIFETIME, Rot.getDefaultInstance());
    }

    private static Verdict grab(Zone zone, Player player, Grab grab) {
        Optional<Entity> loot = zone.asSeenBy(player)
                .find(grab.getLoot())
                .filter(seen -> seen.is(Loot.class) && player.distanceTo(seen) <= REACH_M);
        if (loot.isEmpty()) {
            return Verdict.refuse("out of reach");
        }
        zone.ask(loot.get(), Take.getDefaultInstance());
        return Verdict.defer(Duration.ofSeconds(5));
    }

    private static Found take(Zone zone, Npc loot, Take take) {
        loot.remove();
        return Found.newBuilder().setGold(loot.state(Loot.class).getGold()).build();
    }

    private static void finishGrab(Zone zone, Player player, Answer<Take> answer) {
        Optional<Found> found = answer.reply(Found.class);
        if (found.isEmpty()) {
            player.decide(Verdict.refuse("someone was quicker"));
            return;
        }
        Transaction loot = Transaction.because("loot")
                .mint(player, Inventory.GOLD, found.get().getGold());
        player.decide(Verdict.accept().withReply(found.get()).ifCommitted(loot));
    }
}
