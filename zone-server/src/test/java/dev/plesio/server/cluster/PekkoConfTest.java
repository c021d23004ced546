package dev.plesio.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.PoisonPill;
import org.apache.pekko.actor.Props;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.sharding.ClusterSharding;
import org.apache.pekko.cluster.sharding.ClusterShardingSettings;
import org.apache.pekko.cluster.sharding.ShardCoordinator;
import org.apache.pekko.cluster.sharding.ShardRegion;
import org.apache.pekko.pattern.Patterns;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import scala.collection.immutable.IndexedSeq;
import scala.concurrent.Future;

/** Holds {@code pekko.conf} against races inside Pekko, which the tests force. */
class PekkoConfTest {
    /** Far more than is needed, and half of what Pekko's default would take. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final Config CONFIG = ConfigFactory.load(
            ConfigFactory.parseString("""
            pekko.remote.artery.canonical { hostname = 127.0.0.1, port = 0 }
            pekko.remote.artery.bind.bind-timeout = 60s
            pekko.remote.artery.advanced.compression.actor-refs.advertisement-interval = 300ms
            pekko.cluster.failure-detector.acceptable-heartbeat-pause = 60s
            pekko.coordinated-shutdown.run-by-actor-system-terminate = off
            """).withFallback(ConfigFactory.parseResources(ClusterNode.class, "pekko.conf")));

    private final ActorSystem staying = ActorSystem.create("test", CONFIG);
    private final ActorSystem leaving = ActorSystem.create("test", CONFIG);
    private final CompletableFuture<ActorRef> leavingRegion = new CompletableFuture<>();
    private volatile String coordinatorThread = "";

    @AfterEach
    void stop() {
        staying.terminate();
        leaving.terminate();
        staying.getWhenTerminated().toCompletableFuture().join();
        leaving.getWhenTerminated().toCompletableFuture().join();
    }

    @Test
    void shardPlacedOnARegionJustAsThatStopsGetsAnotherHome() {
        Cluster.get(staying).join(Cluster.get(staying).selfAddress());
        Cluster.get(leaving).join(Cluster.get(staying).selfAddress());
        ActorRef region = startRegion(staying);
        leavingRegion.complete(startRegion(leaving));
        await().atMost(PATIENCE)
                .until(() -> ask(region, ShardRegion.getCurrentRegionsInstance())
                                instanceof ShardRegion.CurrentRegions current
                        && current.getRegions().size() == 2);

        // What the region is sent before it hears of the stop is lost, so the question is repeated.
        await().atMost(PATIENCE).until(() -> ask(region, "hello").equals("hello"));

        assertThat(ask(leavingRegion.join(), "hello")).isNotEqualTo("hello");
        assertThat(coordinatorThread).contains("internal-dispatcher");
    }

    @Test
    void actorThatWasAddressedBeforeItStartedStaysWithinReach() {
        ActorRef byPath = ((ExtendedActorSystem) staying)
                .provider()
                .resolveActorRef(Cluster.get(leaving).selfAddress() + "/user/late");
        leaving.actorOf(Props.create(Echo.class, Echo::new), "early");
        ActorRef early = ((ExtendedActorSystem) staying)
                .provider()
                .resolveActorRef(Cluster.get(leaving).selfAddress() + "/user/early");
        await().atMost(PATIENCE).until(() -> ask(early, "linked").equals("linked"));
        byPath.tell("too soon", ActorRef.noSender());
        await().atMost(PATIENCE).until(() -> ask(early, "passed").equals("passed"));

        leaving.actorOf(Props.create(Echo.class, Echo::new), "late");

        await().atMost(PATIENCE)
                .during(Duration.ofMillis(1_500))
                .until(() -> Patterns.ask(byPath, "hello", PATIENCE)
                        .toCompletableFuture()
                        .join()
                        .equals("hello"));
    }

    private ActorRef startRegion(ActorSystem system) {
        return ClusterSharding.get(system)
                .start(
                        "echo",
                        Props.create(Echo.class, Echo::new),
                        ClusterShardingSettings.create(system),
                        new ShardRegion.HashCodeMessageExtractor(1) {
                            @Override
                            public String entityId(Object message) {
                                return message.toString();
                            }
                        },
                        new UnluckyPlacement(),
                        PoisonPill.getInstance());
    }

    private static Object ask(ActorRef actor, Object question) {
        return Patterns.ask(actor, question, Duration.ofMillis(500))
                .exceptionally(failure -> failure)
                .toCompletableFuture()
                .join();
    }

    /** Chooses the other node's region, and lets that stop before the coordinator can act on the choice. */
    private final class UnluckyPlacement extends ShardCoordinator.AbstractShardAllocationStrategy {
        @Override
        public Future<ActorRef> allocateShard(
                ActorRef requester, String shard, Map<ActorRef, IndexedSeq<String>> placed) {
            coordinatorThread = Thread.currentThread().getName();
            for (ActorRef region : placed.keySet()) {
                if (region.path().address().hasGlobalScope()) {
                    Patterns.gracefulStop(leavingRegion.join(), PATIENCE, ShardRegion.gracefulShutdownInstance())
                            .toCompletableFuture()
                            .join();
                    return Future.successful(region);
                }
            }
            return Future.successful(requester);
        }

        @Override
        public Future<Set<String>> rebalance(Map<ActorRef, IndexedSeq<String>> placed, Set<String> moving) {
            return Future.successful(Set.of());
        }
    }

    private static final class Echo extends AbstractActor {
        @Override
        public Receive createReceive() {
            return receiveBuilder()
                    .matchAny(message -> getSender().tell(message, getSelf()))
                    .build();
        }
    }
}
