package dev.plesio.examples.arena.world;

import dev.plesio.examples.arena.combat.Fighters;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Portal;
import dev.plesio.game.Kind;
import dev.plesio.game.Place;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.World;
import dev.plesio.game.Zone;
import java.util.Optional;

/**
 * A place of the class {@code portal} teleports a player to the {@code map} and {@code place} in its properties. Each
 * party gets its own instance. A portal without a map leads home.
 */
public final class Portals {
    private Portals() {}

    public static void define(Rules rules, Kind<Player> fighters) {
        rules.npcs(Portal.class);
        rules.onZoneStart(zone ->
                zone.places("portal").forEach(place -> zone.spawn(Portal.getDefaultInstance(), place.centre())));
        fighters.onEnter("portal", Portals::travel);
    }

    private static void travel(Zone zone, Player player, Place portal) {
        Optional<String> map = portal.property("map");
        if (map.isEmpty()) {
            Fighters.sendHome(zone, player);
            return;
        }
        String party = player.state(Fighter.class).getParty();
        World dungeon = zone.world(map.get()).instance(party.isEmpty() ? "fighter " + player.id() : "party " + party);
        player.teleport(
                dungeon,
                dungeon.place(portal.property("place").orElse("entrance")).centre());
    }
}
