package dev.plesio.examples.arena;

import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Herald;
import dev.plesio.examples.arena.v1.Hit;
import dev.plesio.examples.arena.v1.Kill;
import dev.plesio.examples.arena.v1.Revive;
import dev.plesio.examples.arena.v1.Thaw;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.game.Entity;
import dev.plesio.game.Kind;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.game.World;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;

/** A player's life: health and mana, death, and rising again at home. */
record Fighters(Tuning tuning, Casualties casualties) {
    private static final int FULL_MANA = 100;
    private static final int MANA_PER_SECOND = 8;
    private static final int HEALTH_PER_SECOND = 2;
    private static final long SAFE_MS = 3_000;

    void define(Rules rules, Kind<Player> fighters) {
        rules.onJoin(this::join);
        rules.lasting(Revive.class);
        fighters.every(Duration.ofSeconds(1), this::recover)
                .on(Hit.class, this::suffer)
                .on(Thaw.class, Hits::thaw)
                .on(Revive.class, this::revive)
                .on(Kill.class, Fighters::score);
    }

    /** Guards the rule for an action that the dead cannot take. */
    static <M> Rules.ActionRule<M> ifAlive(Rules.ActionRule<M> rule) {
        return (zone, player, action) ->
                isAlive(player) ? rule.judge(zone, player, action) : Verdict.refuse("you are dead");
    }

    static boolean isAlive(Entity fighter) {
        return fighter.state(Fighter.class).getHealth() > 0;
    }

    static void sendHome(Zone zone, Player player) {
        World main = zone.world(World.MAIN);
        Vec3 home = Points.at(player.state(Fighter.class).getHome());
        // A save may be older than the map.
        player.teleport(main, main.isOpen(home) ? home : player.spawnPoint());
    }

    /** A fighter who comes back has only its saved fields, and one who left dead is still dead until its timer fires. */
    private void join(Zone zone, Player player) {
        Fighter saved = player.state(Fighter.class);
        Fighter.Builder fighter =
                saved.hasHome() ? saved.toBuilder() : refreshed(zone, player).setHome(Points.of(player.position()));
        player.setState(fighter.setName(player.name())
                .setVisits(saved.getVisits() + 1)
                .setSafeUntilMs(zone.nowMs() + SAFE_MS)
                .build());
        if (!isAlive(player)) {
            player.setMaxSpeed(0);
        }
    }

    private void recover(Zone zone, Player player) {
        if (isAlive(player)) {
            Fighter fighter = player.state(Fighter.class);
            player.setState(fighter.toBuilder()
                    .setHealth(Math.min(tuning.getFighterHealth(), fighter.getHealth() + HEALTH_PER_SECOND))
                    .setMana(Math.min(FULL_MANA, fighter.getMana() + MANA_PER_SECOND))
                    .build());
        }
    }

    private void suffer(Zone zone, Player player, Hit hit) {
        if (!isAlive(player)) {
            return;
        }
        Fighter fighter = player.state(Fighter.class);
        player.setState(fighter.toBuilder()
                .setHealth(Math.max(0, fighter.getHealth() - hit.getDamage()))
                .build());
        casualties.damage().record(hit.getDamage());
        if (isAlive(player)) {
            Hits.stagger(player, hit);
        } else {
            casualties.fighters().increment();
            Inventory.forfeit(zone, player);
            player.cancel(Thaw.class);
            player.setMaxSpeed(0);
            player.after(Duration.ofSeconds(tuning.getReviveSeconds()), Revive.getDefaultInstance());
        }
    }

    private void revive(Zone zone, Player player, Revive revive) {
        player.setState(refreshed(zone, player).build());
        player.resetMaxSpeed();
        sendHome(zone, player);
    }

    private static void score(Zone zone, Player player, Kill kill) {
        Fighter fighter = player.state(Fighter.class);
        player.setState(fighter.toBuilder().setKills(fighter.getKills() + 1).build());
        if (!fighter.getParty().isEmpty()) {
            zone.send(Parties.named(fighter.getParty()), kill);
        }
        if (!kill.getBoss().isEmpty()) {
            zone.announce(Herald.newBuilder()
                    .setText(player.name() + " has slain " + kill.getBoss())
                    .build());
        }
    }

    private Fighter.Builder refreshed(Zone zone, Player player) {
        return player.state(Fighter.class).toBuilder()
                .setHealth(tuning.getFighterHealth())
                .setMana(FULL_MANA)
                .setSafeUntilMs(zone.nowMs() + SAFE_MS);
    }
}
