package dev.plesio.examples.arena.combat;

import dev.plesio.examples.arena.common.Health;
import dev.plesio.examples.arena.common.Points;
import dev.plesio.examples.arena.economy.Pickups;
import dev.plesio.examples.arena.v1.Bite;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Hit;
import dev.plesio.examples.arena.v1.Kill;
import dev.plesio.examples.arena.v1.Mourn;
import dev.plesio.examples.arena.v1.Thaw;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.examples.arena.v1.Wolf;
import dev.plesio.game.Entity;
import dev.plesio.game.Npc;
import dev.plesio.game.Rules;
import dev.plesio.game.World;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * Wolf AI. A wolf wanders near its den, and chases a fighter who has hit it, or who comes close while away from home.
 */
public record Wolves(Tuning tuning, CombatMetrics metrics) {
    /** How far a wolf chases a fighter who has hit it. It is also the game's query range, as no rule looks further. */
    public static final double CHASE_M = 24;

    /** Wolves do not attack unprovoked within this distance of a fighter's home, which prevents spawn camping. */
    private static final double HOME_M = 10;

    private static final double SIGHT_M = 12;
    private static final double WANDER_M = 8;
    private static final double LEASH_M = 30;
    private static final double BITE_M = 1.8;
    private static final long BITE_EVERY_MS = 1_000;

    public void define(Rules rules) {
        rules.npcs(Wolf.class)
                .maxSpeed(tuning.getWolfSpeed())
                .every(Duration.ofMillis(200), Wolves::update)
                .on(Hit.class, this::takeHit)
                .on(Thaw.class, HitEffects::thaw);
    }

    private static void update(Zone zone, Npc wolf) {
        List<Entity> targets = zone.near(Fighter.class, wolf.position(), CHASE_M).stream()
                .filter(fighter -> isTarget(zone, wolf, fighter))
                .toList();
        Wolf state = wolf.state(Wolf.class);
        if (state.getGrudge() != 0 && targets.stream().noneMatch(fighter -> fighter.id() == state.getGrudge())) {
            wolf.setState(state.toBuilder().clearGrudge().build());
        }
        targets.stream().findFirst().ifPresentOrElse(nearest -> hunt(zone, wolf, nearest), () -> wander(zone, wolf));
    }

    private static boolean isTarget(Zone zone, Npc wolf, Entity fighter) {
        Wolf state = wolf.state(Wolf.class);
        boolean noticed = fighter.id() == state.getGrudge()
                || (wolf.distanceTo(fighter) <= SIGHT_M
                        && !isSafe(zone, fighter)
                        && zone.hasLineOfSight(wolf.position(), fighter.position()));
        return noticed
                && Health.isAlive(fighter)
                && fighter.position().groundDistanceTo(Points.at(state.getHome())) <= LEASH_M;
    }

    private static boolean isSafe(Zone zone, Entity fighter) {
        Fighter state = fighter.state(Fighter.class);
        return zone.nowMs() < state.getSafeUntilMs()
                || (zone.world().map().equals(World.MAIN)
                        && fighter.position().groundDistanceTo(Points.at(state.getHome())) <= HOME_M);
    }

    private static void hunt(Zone zone, Npc wolf, Entity target) {
        if (wolf.distanceTo(target) > BITE_M || !zone.hasLineOfSight(wolf.position(), target.position())) {
            wolf.walkTo(target.position());
            return;
        }
        wolf.stop();
        Wolf state = wolf.state(Wolf.class);
        if (zone.nowMs() >= state.getNextBiteMs()) {
            wolf.setState(state.toBuilder()
                    .setNextBiteMs(zone.nowMs() + BITE_EVERY_MS)
                    .build());
            wolf.show(Bite.newBuilder().setTarget(target.id()).build());
            zone.send(target, HitEffects.by(wolf).mergeFrom(state.getBite()).build());
        }
    }

    /** Waits about two seconds, and then walks to another spot near the den. */
    private static void wander(Zone zone, Npc wolf) {
        RandomGenerator random = zone.random();
        if (!wolf.isMoving() && random.nextInt(10) == 0) {
            Vec3 home = Points.at(wolf.state(Wolf.class).getHome());
            wolf.walkTo(home.plus(Points.step(random.nextDouble(2 * Math.PI), random.nextDouble(WANDER_M))));
        }
    }

    private void takeHit(Zone zone, Npc wolf, Hit hit) {
        metrics.damage().record(hit.getDamage());
        Wolf state = wolf.state(Wolf.class);
        if (hit.getDamage() < state.getHealth()) {
            wolf.setState(state.toBuilder()
                    .setHealth(state.getHealth() - hit.getDamage())
                    .setGrudge(hit.getAttacker())
                    .build());
            HitEffects.apply(wolf, hit);
            return;
        }
        metrics.wolves().increment();
        Pickups.drop(zone, wolf.position(), state.getGold(), hit.getAttacker());
        zone.send(hit.getAttacker(), Kill.newBuilder().setBoss(state.getName()).build());
        zone.send(state.getDen(), Mourn.getDefaultInstance());
        wolf.remove();
    }
}
