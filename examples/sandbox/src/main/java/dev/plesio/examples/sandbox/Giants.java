package dev.plesio.examples.sandbox;

import dev.plesio.examples.sandbox.v1.Depart;
import dev.plesio.examples.sandbox.v1.Giant;
import dev.plesio.examples.sandbox.v1.Summon;
import dev.plesio.examples.sandbox.v1.Weather;
import dev.plesio.game.Npc;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** A giant comes in the rain, and is seen from afar. It strolls round the settlers' walls until it leaves. */
final class Giants {
    private static final double TERRITORY_M = 40;
    private static final double STROLL_M = 10;
    private static final Duration STAY = Duration.ofMinutes(5);

    private Giants() {}

    static void define(Rules rules) {
        rules.npcs(Giant.class)
                .viewRadius(300)
                .maxSpeed(2)
                .onArrive(Giants::stroll)
                .on(Depart.class, (zone, giant, depart) -> giant.remove());
        rules.onAction(Summon.class, Giants::summon);
    }

    private static Verdict summon(Zone zone, Player settler, Summon summon) {
        if (!zone.worldState(Weather.class).getRaining()) {
            return Verdict.refuse("giants come only in the rain");
        }
        if (!zone.near(Giant.class, settler.position(), TERRITORY_M).isEmpty()) {
            return Verdict.refuse("a giant is here already");
        }
        Npc giant = zone.spawn(Giant.getDefaultInstance(), settler.position());
        giant.after(STAY, Depart.getDefaultInstance());
        stroll(zone, giant);
        return Verdict.accept();
    }

    /** It rests for good if it finds no way to the spot that it has chosen. */
    private static void stroll(Zone zone, Npc giant) {
        RandomGenerator random = zone.random();
        giant.walkTo(giant.position()
                .plus(Vec3.of(random.nextDouble(-STROLL_M, STROLL_M), random.nextDouble(-STROLL_M, STROLL_M))));
    }
}
