package dev.plesio.examples.arena;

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

/** A wolf prowls round its den, and hunts whoever has hurt it, or comes too near and is not at home. */
record Wolves(Tuning tuning, Casualties casualties) {
    /** How far off a wolf still goes for whoever has hurt it. No rule of the arena looks further. */
    static final double GRUDGE_M = 24;

    /** A fighter who has just come, or risen again, stays unharmed for as long as it keeps this near to the place. */
    private static final double HOME_M = 10;

    private static final double SIGHT_M = 12;
    private static final double PROWL_M = 8;
    private static final double LEASH_M = 30;
    private static final double BITE_M = 1.8;
    private static final long BITE_EVERY_MS = 1_000;

    void define(Rules rules) {
        rules.npcs(Wolf.class)
                .maxSpeed(tuning.getWolfSpeed())
                .every(Duration.ofMillis(200), Wolves::think)
                .on(Hit.class, this::suffer)
                .on(Thaw.class, Hits::thaw);
    }

    private static void think(Zone zone, Npc wolf) {
        List<Entity> prey = zone.near(Fighter.class, wolf.position(), GRUDGE_M).stream()
                .filter(fighter -> isPrey(zone, wolf, fighter))
                .toList();
        Wolf state = wolf.state(Wolf.class);
        if (state.getGrudge() != 0 && prey.stream().noneMatch(fighter -> fighter.id() == state.getGrudge())) {
            wolf.setState(state.toBuilder().clearGrudge().build());
        }
        prey.stream().findFirst().ifPresentOrElse(nearest -> hunt(zone, wolf, nearest), () -> prowl(zone, wolf));
    }

    private static boolean isPrey(Zone zone, Npc wolf, Entity fighter) {
        Wolf state = wolf.state(Wolf.class);
        boolean noticed = fighter.id() == state.getGrudge()
                || (wolf.distanceTo(fighter) <= SIGHT_M
                        && !isSafe(zone, fighter)
                        && zone.hasLineOfSight(wolf.position(), fighter.position()));
        return noticed
                && Fighters.isAlive(fighter)
                && fighter.position().groundDistanceTo(Points.at(state.getHome())) <= LEASH_M;
    }

    private static boolean isSafe(Zone zone, Entity fighter) {
        Fighter state = fighter.state(Fighter.class);
        return zone.nowMs() < state.getSafeUntilMs()
                || (zone.world().map().equals(World.MAIN)
                        && fighter.position().groundDistanceTo(Points.at(state.getHome())) <= HOME_M);
    }

    private static void hunt(Zone zone, Npc wolf, Entity prey) {
        if (wolf.distanceTo(prey) > BITE_M || !zone.hasLineOfSight(wolf.position(), prey.position())) {
            wolf.walkTo(prey.position());
            return;
        }
        wolf.stop();
        Wolf state = wolf.state(Wolf.class);
        if (zone.nowMs() >= state.getNextBiteMs()) {
            wolf.setState(state.toBuilder()
                    .setNextBiteMs(zone.nowMs() + BITE_EVERY_MS)
                    .build());
            wolf.show(Bite.newBuilder().setTarget(prey.id()).build());
            zone.send(prey, Hits.by(wolf).mergeFrom(state.getBite()).build());
        }
    }

    /** Rests for two seconds or so, then makes for another spot near home. */
    private static void prowl(Zone zone, Npc wolf) {
        RandomGenerator random = zone.random();
        if (!wolf.isMoving() && random.nextInt(10) == 0) {
            Vec3 home = Points.at(wolf.state(Wolf.class).getHome());
            wolf.walkTo(home.plus(Points.step(random.nextDouble(2 * Math.PI), random.nextDouble(PROWL_M))));
        }
    }

    private void suffer(Zone zone, Npc wolf, Hit hit) {
        casualties.damage().record(hit.getDamage());
        Wolf state = wolf.state(Wolf.class);
        if (hit.getDamage() < state.getHealth()) {
            wolf.setState(state.toBuilder()
                    .setHealth(state.getHealth() - hit.getDamage())
                    .setGrudge(hit.getAttacker())
                    .build());
            Hits.stagger(wolf, hit);
            return;
        }
        casualties.wolves().increment();
        Pickups.drop(zone, wolf.position(), state.getGold(), hit.getAttacker());
        zone.send(hit.getAttacker(), Kill.newBuilder().setBoss(state.getName()).build());
        zone.send(state.getDen(), Mourn.getDefaultInstance());
        wolf.remove();
    }
}
