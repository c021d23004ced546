package dev.plesio.server.cluster.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.plesio.server.cluster.ClusterNode;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.fencing.FencingTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.remote.RemoteActorRefProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.Option;

/**
 * Three real members on a real store. A link is cut by a quarantine, which Pekko reports at once. So the failure
 * detector can be patient enough for a busy machine.
 */
class DowningActorTest {
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    private static final Config CONFIG = ConfigFactory.load(
            ConfigFactory.parseString("""
            pekko.loglevel = ERROR
            pekko.remote.artery.canonical { hostname = 127.0.0.1, port = 0 }
            pekko.remote.artery.bind.bind-timeout = 60s
            pekko.cluster.failure-detector.acceptable-heartbeat-pause = 60s
            pekko.coordinated-shutdown.run-by-actor-system-terminate = off
            """).withFallback(ConfigFactory.parseResources(ClusterNode.class, "pekko.conf")));

    private final List<Member> members = new ArrayList<>();

    @BeforeEach
    void formCluster(@TempDir Path data) throws StoreException {
        StoreSettings store = new StoreSettings("", "", "", data, 1, new StoreSettings.Previous("", 0));
        Database.open(store).close();
        for (int i = 0; i < 3; i++) {
            members.add(new Member(store));
        }
        Member first = members.get(0);
        first.fencingTable.foundCluster(false);
        for (Member member : members) {
            member.cluster.join(first.cluster.selfAddress());
            member.fencingTable.joinIfPeerAnswered(List.of(first.uid));
        }
        await().atMost(PATIENCE).until(() -> members.stream().allMatch(member -> member.isInClusterOf(3)));
        members.forEach(member -> member.system.actorOf(
                DowningActor.props(new Members(member.cluster), member.fencingAgent, member::halt)));
    }

    @AfterEach
    void stop() {
        members.forEach(Member::halt);
        for (Member member : members) {
            member.system.getWhenTerminated().toCompletableFuture().join();
            member.fencingAgent.close();
        }
    }

    @Test
    void cutLinkCostsOneOfItsEnds() {
        members.get(0).cutLinkTo(members.get(1));
        members.get(1).cutLinkTo(members.get(0));

        assertThat(survivors()).hasSize(2).contains(members.get(2));
    }

    @Test
    void partitionCostsTheLoneNodeThoughItIsTheOldest() {
        List<Member> majority = members.subList(1, 3);

        majority.forEach(member -> member.cutLinkTo(members.get(0)));
        majority.forEach(members.get(0)::cutLinkTo);

        assertThat(survivors()).isEqualTo(majority);
    }

    @Test
    void nodeWhosePortRefusesAndWhoseLockIsFreeIsRemovedWithoutTheFailureDetector() {
        Member crashed = members.get(0);

        crashed.halt();
        crashed.system.getWhenTerminated().toCompletableFuture().join();
        crashed.fencingTable.close();

        assertThat(survivors()).isEqualTo(members.subList(1, 3));
    }

    /** Once those have removed the rest. */
    private List<Member> survivors() {
        return await().atMost(PATIENCE)
                .until(
                        () -> members.stream()
                                .filter(member -> !member.cluster.isTerminated())
                                .toList(),
                        running -> running.size() < 3
                                && running.stream().allMatch(member -> member.isInClusterOf(running.size())));
    }

    private static final class Member {
        final ActorSystem system = ActorSystem.create("test", CONFIG);
        final Cluster cluster = Cluster.get(system);
        final long uid = cluster.selfUniqueAddress().longUid();
        final FencingTable fencingTable;
        final FencingAgent fencingAgent;

        Member(StoreSettings store) throws StoreException {
            fencingTable =
                    FencingTable.register(store, uid, cluster.selfAddress().hostPort());
            fencingAgent = new FencingAgent(fencingTable, uid, this::halt);
        }

        void halt() {
            system.terminate();
        }

        void cutLinkTo(Member other) {
            ((RemoteActorRefProvider) ((ExtendedActorSystem) system).provider())
                    .quarantine(other.cluster.selfAddress(), Option.apply(other.uid), "cut by the test");
        }

        boolean isInClusterOf(int size) {
            return cluster.state().members().size() == size
                    && cluster.state()
                            .members()
                            .forall(member -> member.status().equals(MemberStatus.up()));
        }
    }
}
