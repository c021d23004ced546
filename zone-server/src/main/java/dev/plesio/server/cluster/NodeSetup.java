package dev.plesio.server.cluster;

import dev.plesio.server.core.runtime.Counters;
import org.apache.pekko.actor.setup.Setup;

/** Passes this node's objects to the classes that Pekko instantiates by name from {@code pekko.conf}. */
public final class NodeSetup extends Setup {
    public final Counters counters;

    NodeSetup(Counters counters) {
        this.counters = counters;
    }

    public static NodeSetup of(org.apache.pekko.actor.ActorSystem.Settings settings) {
        return settings.setup().get(NodeSetup.class).orElseThrow();
    }
}
