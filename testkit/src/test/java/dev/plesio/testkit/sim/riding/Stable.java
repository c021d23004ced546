package dev.plesio.testkit.sim.riding;

import dev.plesio.game.Entity;
import dev.plesio.game.Game;
import dev.plesio.game.Kind;
import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.stable.Cannon;
import dev.plesio.testkit.stable.Ferry;
import dev.plesio.testkit.stable.Horse;
import dev.plesio.testkit.stable.Knight;
import dev.plesio.testkit.stable.Mount;
import java.util.ArrayList;
import java.util.List;

/** A game in which anything can ride, and which notes each rule for a ride that runs. */
final class Stable implements Game {
    static final double HORSE_SPEED = 15;
    static final Vec3 SADDLE = new Vec3(0.5, 0, 1.5);
    static final Vec3 PILLION = new Vec3(-1, 0, 1.5);
    static final Vec3 DECK = new Vec3(6, 2, 1);
    static final Vec3 SHOULDER = new Vec3(0, 0.3, 1.7);

    final List<String> events = new ArrayList<>();

    static Mount ride(long carrier, String seat) {
        return Mount.newBuilder().setCarrier(carrier).setSeat(seat).build();
    }

    static Mount drive(long carrier, String seat) {
        return ride(carrier, seat).toBuilder().setDriving(true).build();
    }

    @Override
    public void define(Rules rules) {
        noted("knight", rules.players(Knight.class)).seat("shoulder", SHOULDER);
        noted("horse", rules.npcs(Horse.class))
                .maxSpeed(HORSE_SPEED)
                .seat("saddle", SADDLE)
                .seat("pillion", PILLION);
        noted("ferry", rules.npcs(Ferry.class)).maxSpeed(10).seat("deck", DECK).seat("helm", Vec3.of(-8, 0));
        noted("cannon", rules.npcs(Cannon.class));
        rules.lasting(Ferry.class);
        rules.lasting(Cannon.class);

        rules.onAction(Mount.class, (zone, player, mount) -> {
            Entity carrier = zone.find(mount.getCarrier()).orElse(null);
            if (carrier == null) {
                return Verdict.refuse("too far");
            }
            if (mount.getDriving()) {
                player.drive(carrier, mount.getSeat());
            } else {
                player.ride(carrier, mount.getSeat());
            }
            return Verdict.accept();
        });
    }

    private <E extends Subject> Kind<E> noted(String name, Kind<E> kind) {
        return kind.onMount((zone, self, ride) -> events.add(name + " mount " + ride.seat()))
                .onDismount((zone, self, ride) -> events.add(name + " dismount " + ride.seat()))
                .onMountRefused((zone, self, reason) -> events.add(name + " refused: " + reason));
    }
}
