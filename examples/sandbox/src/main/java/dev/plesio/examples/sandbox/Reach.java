package dev.plesio.examples.sandbox;

import com.google.protobuf.Message;
import dev.plesio.game.Entity;
import dev.plesio.game.Player;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import java.util.function.Function;

/** What a settler can touch. */
final class Reach {
    static final double METRES = 5;
    static final Verdict TOO_FAR = Verdict.refuse("out of reach");

    private Reach() {}

    /** Judges an action on an entity of a kind, or refuses it if there is no such entity in reach. */
    static Verdict of(
            Zone zone, Player settler, long id, Class<? extends Message> kind, Function<Entity, Verdict> rule) {
        return zone.find(id)
                .filter(found -> found.is(kind) && settler.distanceTo(found) <= METRES)
                .map(rule)
                .orElse(TOO_FAR);
    }
}
