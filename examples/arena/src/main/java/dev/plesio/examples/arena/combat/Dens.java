package dev.plesio.examples.arena.combat;

import dev.plesio.examples.arena.common.Points;
import dev.plesio.examples.arena.v1.Den;
import dev.plesio.examples.arena.v1.Hit;
import dev.plesio.examples.arena.v1.Mourn;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.examples.arena.v1.Whelp;
import dev.plesio.examples.arena.v1.Wolf;
import dev.plesio.game.Npc;
import dev.plesio.game.Place;
import dev.plesio.game.Rules;
import dev.plesio.game.Visibility;
import dev.plesio.game.Zone;
import java.time.Duration;
import java.util.Optional;

/**
 * Wolf spawners. Each place of the class {@code den} gets an invisible NPC that replaces its dead wolves. The place's
 * properties set their number and strength.
 */
public record Dens(Tuning tuning) {
    public void define(Rules rules) {
        rules.onZoneStart(zone -> zone.places("den").forEach(place -> spawnDen(zone, place)));
        rules.npcs(Den.class)
                .on(Mourn.class, this::scheduleRespawn)
                .on(Whelp.class, (zone, den, due) -> spawnWolf(zone, den));
    }

    private void spawnDen(Zone zone, Place place) {
        Wolf.Builder template = Wolf.newBuilder()
                .setName(place.property("boss").orElse(""))
                .setHealth((int) place.number("health", tuning.getWolfHealth()))
                .setGold((int) place.number("gold", 5))
                .setBite(Hit.newBuilder()
                        .setDamage((int) place.number("damage", tuning.getWolfDamage()))
                        .setKnockBackM(place.number("knock-back", 0))
                        .setChills(place.property("chills").equals(Optional.of("true"))));
        Npc den = zone.spawn(Den.newBuilder().setCub(template).build(), place.centre());
        den.setVisibility(Visibility.NOBODY);
        for (int i = 0; i < place.number("wolves", 3); i++) {
            spawnWolf(zone, den);
        }
    }

    /** Wolves do not respawn in an instance, so a cleared dungeon stays cleared. */
    private void scheduleRespawn(Zone zone, Npc den, Mourn death) {
        if (!zone.world().isInstance()) {
            den.after(Duration.ofSeconds(tuning.getWolfRespawnSeconds()), Whelp.getDefaultInstance());
        }
    }

    private static void spawnWolf(Zone zone, Npc den) {
        Wolf.Builder template = den.state(Den.class).getCub().toBuilder();
        zone.spawn(template.setDen(den.id()).setHome(Points.of(den.position())).build(), den.position());
    }
}
