package dev.plesio.server.cluster.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.Config;
import dev.plesio.server.cluster.CallbackActor;
import dev.plesio.server.cluster.TestMember;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.LightArrayRevolverScheduler;
import org.apache.pekko.cluster.sharding.ClusterSharding;
import org.apache.pekko.cluster.sharding.ClusterShardingSettings;
import org.apache.pekko.cluster.sharding.ShardRegion;
import org.apache.pekko.event.LoggingAdapter;
import org.apache.pekko.pattern.Patterns;
import org.apache.pekko.remote.RemoteActorRefProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import scala.Option;

/** Pekko's clock stands still during the failover, so a step that still waited for one of its timers would never come. */
class TakeoverTest {
    private static final Duration PATIENCE = Duration.ofSeconds(45);
    private static final List<String> SHARDS =
            IntStream.range(0, 6).mapToObj(Integer::toString).toList();

    private static volatile boolean clockStands;

    public static final class StoppableScheduler extends LightArrayRevolverScheduler {
        private volatile long lastNs;

        public StoppableScheduler(Config config, LoggingAdapter log, ThreadFactory threads) {
            super(config, log, threads);
        }

        @Override
        public long clock() {
            if (!clockStands) {
                lastNs = System.nanoTime();
            }
            return lastNs;
        }
    }

    private final List<TestMember> nodes = Stream.generate(
                    () -> new TestMember(Map.of("pekko.scheduler.implementation", StoppableScheduler.class.getName())))
            .limit(3)
            .toList();

    /** The node on which each message has arrived. */
    private final Map<Object, TestMember> arrivals = new ConcurrentHashMap<>();

    @AfterEach
    void stop() {
        clockStands = false;
        nodes.parallelStream().forEach(node -> {
            node.system.stop(node.system.guardian());
            node.close();
        });
    }

    @Test
    void messagesSentAtTheTakeoverReachTheOldestNodesShardsWithoutAnyOfPekkosTimers() {
        TestMember oldest = nodes.get(0);
        List<TestMember> survivors = nodes.subList(1, 3);
        nodes.forEach(node -> node.cluster.join(oldest.cluster.selfAddress()));
        await().atMost(PATIENCE)
                .until(() ->
                        nodes.stream().allMatch(node -> node.members.addresses().size() == 3));
        List<ActorRef> regions = nodes.stream().map(this::startRegion).toList();
        await().atMost(PATIENCE).until(() -> countRegions(regions.get(0)) == 3);
        regions.forEach(region -> sendToEachShard(region, "before" + regions.indexOf(region)));
        await().atMost(PATIENCE).until(() -> arrivals.size() == 3 * SHARDS.size());
        assertThat(arrivals).containsValue(oldest);
        arrivals.clear();
        for (TestMember node : survivors) {
            int index = nodes.indexOf(node);
            Runnable resend = () -> sendToEachShard(regions.get(index), "after" + index);
            node.system.actorOf(Takeover.props(node.members, node.timers, resend));
        }

        clockStands = true;
        for (TestMember node : survivors) {
            ((RemoteActorRefProvider) node.system.provider())
                    .quarantine(oldest.cluster.selfAddress(), Option.apply(oldest.members.selfUid()), "by the test");
            node.cluster.down(oldest.cluster.selfAddress());
        }

        await().atMost(PATIENCE).until(() -> arrivals.size() == 2 * SHARDS.size());
        assertThat(Set.copyOf(arrivals.values())).isSubsetOf(survivors);
    }

    private ActorRef startRegion(TestMember node) {
        return ClusterSharding.get(node.system)
                .start(
                        "test",
                        CallbackActor.props(message -> arrivals.put(message, node)),
                        ClusterShardingSettings.create(node.system),
                        new ShardRegion.HashCodeMessageExtractor(SHARDS.size()) {
                            @Override
                            public String entityId(Object message) {
                                return message.toString().substring(0, 1);
                            }
                        });
    }

    private static void sendToEachShard(ActorRef region, String text) {
        SHARDS.forEach(shard -> region.tell(shard + text, ActorRef.noSender()));
    }

    private static int countRegions(ActorRef region) {
        return Patterns.ask(region, ShardRegion.getCurrentRegionsInstance(), Duration.ofSeconds(1))
                .handle((answer, failure) -> answer instanceof ShardRegion.CurrentRegions current
                        ? current.getRegions().size()
                        : 0)
                .toCompletableFuture()
                .join();
    }
}
