package dev.plesio.examples.arena.world;

import dev.plesio.examples.arena.common.Health;
import dev.plesio.examples.arena.v1.CloseDoor;
import dev.plesio.examples.arena.v1.Lever;
import dev.plesio.examples.arena.v1.OpenDoor;
import dev.plesio.examples.arena.v1.Pull;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.game.Entity;
import dev.plesio.game.Npc;
import dev.plesio.game.Place;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import java.time.Duration;
import java.util.List;

/** Each place of the class {@code lever} gets a lever, which opens the door named by its {@code opens} property. */
public record Doors(Tuning tuning) {
    public static final double REACH_M = 3;

    public void define(Rules rules) {
        rules.onZoneStart(zone -> zone.places("lever").forEach(place -> spawnLever(zone, place)));
        rules.onAction(Pull.class, Health.ifAlive(Doors::pull));
        rules.npcs(Lever.class)
                .on(OpenDoor.class, this::open)
                .on(CloseDoor.class, (zone, lever, due) -> close(zone, lever));
    }

    private static void spawnLever(Zone zone, Place place) {
        place.property("opens")
                .ifPresent(door ->
                        close(zone, zone.spawn(Lever.newBuilder().setDoor(door).build(), place.centre())));
    }

    private static Verdict pull(Zone zone, Player player, Pull pull) {
        List<Entity> levers = zone.near(Lever.class, player.position(), REACH_M);
        if (levers.isEmpty()) {
            return Verdict.refuse("out of reach");
        }
        zone.send(levers.get(0), OpenDoor.getDefaultInstance());
        return Verdict.accept();
    }

    private void open(Zone zone, Npc lever, OpenDoor open) {
        Lever state = lever.state(Lever.class);
        if (!state.getPulled()) {
            zone.open(zone.world().place(state.getDoor()));
            lever.setState(state.toBuilder().setPulled(true).build());
            lever.after(Duration.ofSeconds(tuning.getDoorOpenSeconds()), CloseDoor.getDefaultInstance());
        }
    }

    private static void close(Zone zone, Npc lever) {
        Lever state = lever.state(Lever.class);
        zone.block(zone.world().place(state.getDoor()));
        lever.setState(state.toBuilder().setPulled(false).build());
    }
}
