package dev.plesio.examples.arena;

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

/** Each place of the class {@code den} keeps up a pack of wolves. Its properties say how many, and how fierce. */
record Dens(Tuning tuning) {
    void define(Rules rules) {
        rules.onZoneStart(zone -> zone.places("den").forEach(place -> dig(zone, place)));
        rules.npcs(Den.class).on(Mourn.class, this::mourn).on(Whelp.class, (zone, den, due) -> whelp(zone, den));
    }

    private void dig(Zone zone, Place place) {
        Wolf.Builder cub = Wolf.newBuilder()
                .setName(place.property("boss").orElse(""))
                .setHealth((int) place.number("health", tuning.getWolfHealth()))
                .setGold((int) place.number("gold", 5))
                .setBite(Hit.newBuilder()
                        .setDamage((int) place.number("damage", tuning.getWolfDamage()))
                        .setKnockBackM(place.number("knock-back", 0))
                        .setChills(place.property("chills").equals(Optional.of("true"))));
        Npc den = zone.spawn(Den.newBuilder().setCub(cub).build(), place.centre());
        den.setVisibility(Visibility.NOBODY);
        for (int i = 0; i < place.number("wolves", 3); i++) {
            whelp(zone, den);
        }
    }

    /** A dungeon that has been cleared stays so. */
    private void mourn(Zone zone, Npc den, Mourn mourn) {
        if (!zone.world().isInstance()) {
            den.after(Duration.ofSeconds(tuning.getWolfRespawnSeconds()), Whelp.getDefaultInstance());
        }
    }

    private static void whelp(Zone zone, Npc den) {
        Wolf.Builder cub = den.state(Den.class).getCub().toBuilder();
        zone.spawn(cub.setDen(den.id()).setHome(Points.of(den.position())).build(), den.position());
    }
}
