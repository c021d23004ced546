package meadow;

import dev.plesio.game.*;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;
import java.util.Optional;

final class Flock {
    private static final Sheep WOOLLY = Sheep.getDefaultInstance();

    static void define(Rules rules, Kind<Player> shepherds) {
        rules.npcs(Sheep.class)
                .maxSpeed(1.5)
                .every(Duration.ofSeconds(8), (zone, sheep) -> sheep.walkTo(somewhereOnThePasture(zone)))
                .on(Clip.class, Flock::loseFleece)
                .on(Regrow.class, (zone, sheep, regrow) -> sheep.setState(WOOLLY));
        rules.onZoneStart(zone -> zone.places("pasture").forEach(pasture -> {
            for (int i = 0; i < 12; i++) {
                zone.spawn(WOOLLY, somewhereOnThePasture(zone));
            }
        }));
        rules.onAction(Shear.class, Flock::reach);
        shepherds.on(Fleece.class, (zone, player, fleece) -> {
            Shepherd state = player.state(Shepherd.class);
            player.setState(state.toBuilder().setWool(state.getWool() + 1).build());
        });
    }

    /** Runs for the player. */
    private static Verdict reach(Zone zone, Player player, Shear shear) {
        Optional<Entity> sheep = zone.asSeenBy(player).find(shear.getSheep());
        if (sheep.isEmpty() || !sheep.get().is(Sheep.class) || player.distanceTo(sheep.get()) > 3) {
            return Verdict.refuse("no sheep in reach");
        }
        zone.send(sheep.get(), Clip.newBuilder().setShearer(player.id()).build());
        return Verdict.accept();
    }

    /** Runs for the sheep. */
    private static void loseFleece(Zone zone, Npc sheep, Clip clip) {
        if (!sheep.state(Sheep.class).getShorn()) {
            sheep.setState(Sheep.newBuilder().setShorn(true).build());
            sheep.after(Duration.ofSeconds(10), Regrow.getDefaultInstance());
            zone.send(clip.getShearer(), Fleece.getDefaultInstance());
        }
    }

    private static Vec3 somewhereOnThePasture(Zone zone) {
        Place pasture = zone.world().place("pasture");
        double x = zone.random().nextDouble(-0.5, 0.5) * pasture.widthM();
        double y = zone.random().nextDouble(-0.5, 0.5) * pasture.heightM();
        return pasture.centre().plus(Vec3.of(x, y));
    }
}
