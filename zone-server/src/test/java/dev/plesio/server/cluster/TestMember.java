package dev.plesio.server.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.plesio.server.cluster.actors.SheddingMailbox;
import dev.plesio.server.cluster.membership.Members;
import dev.plesio.server.cluster.transport.NodeLinks;
import dev.plesio.server.cluster.transport.TlsEngines;
import dev.plesio.server.core.runtime.Counters;
import java.util.Map;
import java.util.Optional;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.cluster.Cluster;

/** Pekko on a loopback port, as a node sets it up, but without a store or a world. It joins no cluster by itself. */
public final class TestMember implements AutoCloseable {
    private static final Config CONFIG = ConfigFactory.load(
            ConfigFactory.parseString("""
            pekko.remote.artery.canonical { hostname = 127.0.0.1, port = 0 }
            pekko.remote.artery.bind.bind-timeout = 60s
            pekko.cluster.failure-detector.acceptable-heartbeat-pause = 60s
            pekko.coordinated-shutdown.run-by-actor-system-terminate = off
            """).withFallback(ConfigFactory.parseResources(ClusterNode.class, "pekko.conf")));

    public final ExtendedActorSystem system;
    public final Cluster cluster;
    public final Members members;
    public final Timers timers;
    public final NodeLinks links;

    public TestMember() {
        this(Map.of());
    }

    public TestMember(Map<String, Object> settings) {
        Config config = ConfigFactory.parseMap(settings).withFallback(CONFIG);
        system = (ExtendedActorSystem) ActorSystem.create(
                "test",
                TlsEngines.setUp(config, Optional.empty()).and(new SheddingMailbox.CountersSetup(new Counters())));
        cluster = Cluster.get(system);
        members = new Members(cluster);
        timers = new Timers(system);
        links = new NodeLinks(system, members, timers);
    }

    @Override
    public void close() {
        system.terminate();
        system.getWhenTerminated().toCompletableFuture().join();
    }
}
