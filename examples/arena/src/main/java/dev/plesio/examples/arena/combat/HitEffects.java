package dev.plesio.examples.arena.combat;

import dev.plesio.examples.arena.common.Points;
import dev.plesio.examples.arena.v1.Hit;
import dev.plesio.examples.arena.v1.Thaw;
import dev.plesio.game.Entity;
import dev.plesio.game.Subject;
import dev.plesio.game.Zone;
import java.time.Duration;

/**
 * Knock-back and slowing. A {@link Hit} is a message to its victim, so it applies once, in whichever zone has the
 * victim by then.
 */
final class HitEffects {
    private static final Duration KNOCK_BACK = Duration.ofMillis(250);
    private static final Duration CHILL = Duration.ofSeconds(2);
    private static final double CHILLED_SPEED = 2.5;

    private HitEffects() {}

    static Hit.Builder by(Entity attacker) {
        return Hit.newBuilder().setAttacker(attacker.id()).setOrigin(Points.of(attacker.position()));
    }

    /** Applies a hit's knock-back and slowing to a victim who survived it. */
    static void apply(Subject victim, Hit hit) {
        if (hit.getKnockBackM() > 0) {
            double away = Points.heading(Points.at(hit.getOrigin()), victim.position());
            victim.push(Points.step(away, hit.getKnockBackM()), KNOCK_BACK);
        }
        if (hit.getChills()) {
            victim.setMaxSpeed(CHILLED_SPEED);
            victim.cancel(Thaw.class);
            victim.after(CHILL, Thaw.getDefaultInstance());
        }
    }

    static void thaw(Zone zone, Subject victim, Thaw thaw) {
        victim.resetMaxSpeed();
    }
}
