package dev.plesio.server.cluster;

import dev.plesio.server.world.Counters;
import org.apache.pekko.actor.setup.Setup;

/** The parts of a node that are needed by classes which Pekko makes from their names in {@code pekko.conf}. */
final class Fittings extends Setup {
    final Counters counters;

    Fittings(Counters counters) {
        this.counters = counters;
    }

    static Fittings of(org.apache.pekko.actor.ActorSystem.Settings settings) {
        return settings.setup().get(Fittings.class).orElseThrow();
    }
}
