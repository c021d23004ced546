package dev.plesio.examples.arena.combat;

import dev.plesio.examples.arena.common.Health;
import dev.plesio.examples.arena.common.Points;
import dev.plesio.examples.arena.economy.Inventory;
import dev.plesio.examples.arena.social.Parties;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Herald;
import dev.plesio.examples.arena.v1.Hit;
import dev.plesio.examples.arena.v1.Kill;
import dev.plesio.examples.arena.v1.Revive;
import dev.plesio.examples.arena.v1.Thaw;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.game.Kind;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.World;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;

/** A player's health and mana, death, and respawning at home. */
public record Fighters(Tuning tuning, CombatMetrics metrics) {
    private static final int FULL_MANA = 100;
    private static final int MANA_PER_SECOND = 8;
    private static final int HEALTH_PER_SECOND = 2;
    private static final long SAFE_MS = 3_000;

    public void define(Rules rules, Kind<Player> fighters) {
        rules.onJoin(this::join);
        rules.lasting(Revive.class);
        fighters.every(Duration.ofSeconds(1), this::regenerate)
                .on(Hit.class, this::takeHit)
                .on(Thaw.class, HitEffects::thaw)
                .on(Revive.class, this::revive)
                .on(Kill.class, Fighters::countKill);
    }

    public static void sendHome(Zone zone, Player player) {
        World main = zone.world(World.MAIN);
        Vec3 home = Points.at(player.state(Fighter.class).getHome());
        // The map may have changed since the home was saved.
        player.teleport(main, main.isOpen(home) ? home : player.spawnPoint());
    }

    /** A returning fighter has only its saved fields. One who logged out dead stays dead until its timer fires. */
    private void join(Zone zone, Player player) {
        Fighter saved = player.state(Fighter.class);
        Fighter.Builder fighter =
                saved.hasHome() ? saved.toBuilder() : fullyHealed(zone, player).setHome(Points.of(player.position()));
        player.setState(fighter.setName(player.name())
                .setVisits(saved.getVisits() + 1)
                .setSafeUntilMs(zone.nowMs() + SAFE_MS)
                .build());
        if (!Health.isAlive(player)) {
            player.setMaxSpeed(0);
        }
    }

    private void regenerate(Zone zone, Player player) {
        if (Health.isAlive(player)) {
            Fighter fighter = player.state(Fighter.class);
            player.setState(fighter.toBuilder()
                    .setHealth(Math.min(tuning.getFighterHealth(), fighter.getHealth() + HEALTH_PER_SECOND))
                    .setMana(Math.min(FULL_MANA, fighter.getMana() + MANA_PER_SECOND))
                    .build());
        }
    }

    private void takeHit(Zone zone, Player player, Hit hit) {
        if (!Health.isAlive(player)) {
            return;
        }
        Fighter fighter = player.state(Fighter.class);
        player.setState(fighter.toBuilder()
                .setHealth(Math.max(0, fighter.getHealth() - hit.getDamage()))
                .build());
        metrics.damage().record(hit.getDamage());
        if (Health.isAlive(player)) {
            HitEffects.apply(player, hit);
        } else {
            metrics.fighters().increment();
            Inventory.chargeDeathPenalty(zone, player);
            player.cancel(Thaw.class);
            player.setMaxSpeed(0);
            player.after(Duration.ofSeconds(tuning.getReviveSeconds()), Revive.getDefaultInstance());
        }
    }

    private void revive(Zone zone, Player player, Revive revive) {
        player.setState(fullyHealed(zone, player).build());
        player.resetMaxSpeed();
        sendHome(zone, player);
    }

    private static void countKill(Zone zone, Player player, Kill kill) {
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

    private Fighter.Builder fullyHealed(Zone zone, Player player) {
        return player.state(Fighter.class).toBuilder()
                .setHealth(tuning.getFighterHealth())
                .setMana(FULL_MANA)
                .setSafeUntilMs(zone.nowMs() + SAFE_MS);
    }
}
