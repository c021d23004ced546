package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.client.Client;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.node.gateway.RawSocket;
import dev.plesio.server.tls.TestCa;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterTlsTest {
    private static final String SOON = "cluster.join-timeout=3s";

    @TempDir
    static Path folder;

    private static TestCa ours;
    private static TestCa theirs;
    private static Node first;

    @BeforeAll
    static void start() throws Exception {
        ours = new TestCa(folder.resolve("ours"));
        theirs = new TestCa(folder.resolve("theirs"));
        first = Nodes.start(with(ours.issue("first", TestCa.LOOPBACK), ours.certificate()));
    }

    @AfterAll
    static void stop() {
        first.close();
    }

    @Test
    void nodeWithACertificateJoinsAndItsPlayersMeetTheOthers() throws Exception {
        try (Node second = Nodes.start(with(ours.issue("second", TestCa.LOOPBACK), ours.certificate(), join()));
                TestClients testClients = new TestClients()) {
            Client walker = testClients.enter(first, "walker", Vec3.of(126, 64));
            Client subscriber = testClients.enter(second, "watcher", Vec3.of(128, 66));

            testClients.walk(walker, Vec3.of(130, 64), subscriber);

            assertThat(first.status().members())
                    .contains(second.clusterAddress().toString());
        }
    }

    @Test
    void nodeWithoutACertificateIsRefused() throws Exception {
        assertCannotJoin(join(), SOON);
        assertLinkIsCut(null);
    }

    @Test
    void nodeWithACertificateFromAnotherAuthorityIsRefused() throws Exception {
        TestCa.Pair foreign = theirs.issue("foreign", TestCa.LOOPBACK);
        // It trusts the cluster, so that the refusal is the cluster's.
        Path both = Files.writeString(
                folder.resolve("both.pem"),
                Files.readString(ours.certificate()) + Files.readString(theirs.certificate()));

        assertCannotJoin(with(foreign, both, join(), SOON));
        assertLinkIsCut(foreign);
    }

    private static void assertCannotJoin(String... assignments) throws Exception {
        try (Node stranger = Nodes.bind(assignments)) {
            String address = stranger.clusterAddress().toString();

            assertThatThrownBy(stranger::join)
                    .isInstanceOf(StartException.class)
                    .hasMessageContainingAll("could not join", "cluster.tls.ca");
            assertThat(first.status().members()).doesNotContain(address);
        }
    }

    /** A join may also fail for want of time. This cannot: a link that is taken stays open, and silent. */
    private static void assertLinkIsCut(TestCa.Pair shown) throws Exception {
        Socket socket = ours.context(shown)
                .getSocketFactory()
                .createSocket(
                        first.clusterAddress().host(), first.clusterAddress().port());
        try (RawSocket link = new RawSocket(socket)) {
            assertThat(link.isClosedByServer()).isTrue();
        }
    }

    private static String join() {
        return "cluster.join=" + first.clusterAddress();
    }

    private static String[] with(TestCa.Pair own, Path authority, String... more) {
        Stream<String> files = Stream.of(
                "cluster.tls.certificate=" + own.certificate(),
                "cluster.tls.key=" + own.key(),
                "cluster.tls.ca=" + authority);
        return Stream.concat(files, Stream.of(more)).toArray(String[]::new);
    }
}
