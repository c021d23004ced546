package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.client.Client;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.client.Replica;
import dev.plesio.client.Resumption;
import dev.plesio.game.Game;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.sample.Step;
import dev.plesio.server.sample.Trail;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ResumeOnNodesTest {
    private static final String LINGER = "login.linger=10m";

    private final AtomicInteger judged = new AtomicInteger();
    private final Game game = rules -> {
        rules.players(Trail.class);
        rules.onAction(Step.class, (zone, player, step) -> {
            player.setState(player.state(Trail.class).toBuilder()
                    .addNumbers(step.getNumber())
                    .build());
            judged.incrementAndGet();
            return Verdict.accept();
        });
    };

    private final List<Action> sent = new ArrayList<>();
    private final List<Action> decided = new ArrayList<>();
    private final List<Resumption> resumes = new ArrayList<>();
    private final Listener listener = new Listener() {
        @Override
        public void onVerdict(Action action) {
            decided.add(action);
        }

        @Override
        public void onResumed(Resumption how) {
            resumes.add(how);
        }
    };

    @Test
    void clientThatIsCutOffResumesThroughTheOtherNodeAndEachCommandTakesEffectOnceInOrder() throws Exception {
        try (Node first = Nodes.bind(game, LINGER)) {
            first.join();
            try (Node second = Nodes.bind(game, LINGER, "cluster.join=" + first.clusterAddress());
                    TestClients testClients = new TestClients()) {
                second.join();
                Client subscriber = testClients.enter(first, "watcher", Vec3.of(128, 66));
                try (CuttableLink cuttableLink = new CuttableLink(first)) {
                    Client ann = testClients.enter(
                            List.of(cuttableLink.playUrl(), second.playUrl()),
                            Login.guest("ann").spawnAt(Vec3.of(122, 64)),
                            listener);
                    long id = ann.avatar().orElseThrow().id();
                    testClients.playUntil("she is seen", () -> TestClients.sees(subscriber, ann));
                    Replica seen = subscriber.replica(id).orElseThrow();

                    countThroughACut(testClients, ann, cuttableLink);
                    testClients.walk(ann, Vec3.of(134, 64), subscriber);

                    assertThat(ann.avatar()
                                    .orElseThrow()
                                    .state()
                                    .as(Trail.class)
                                    .orElseThrow()
                                    .getNumbersList())
                            .isEqualTo(IntStream.rangeClosed(1, 50).boxed().toList());
                    assertEachStepTookEffectOnce();
                    assertThat(ann.avatar().orElseThrow().id()).isEqualTo(id);
                    assertThat(subscriber.replica(id)).containsSame(seen);
                    assertThat(second.status().connections()).isPositive();
                }
            }
        }
    }

    @Test
    void clientsOfAStoppingNodeAreSpreadOverAddressesThatTheyNeverKnewAndLoseNoCommand() throws Exception {
        try (Node first = Nodes.bind(game, LINGER, "gateway.threads=1")) {
            first.join();
            try (Node second = Nodes.bind(game, LINGER, "cluster.join=" + first.clusterAddress());
                    TestClients testClients = new TestClients()) {
                second.join();
                Client ann = testClients.enter(List.of(first.playUrl()), Login.guest("ann"), listener);
                testClients.enter(first, Login.guest("bob"));
                try (CuttableLink other = new CuttableLink(second)) {
                    CompletableFuture<Void> moved = first.relocateClients(List.of(second.playUrl(), other.playUrl()))
                            .toCompletableFuture();
                    testClients.playUntil("both have moved", () -> {
                        if (sent.size() - decided.size() < 3) {
                            sendOne(ann);
                        }
                        return moved.isDone()
                                && !resumes.isEmpty()
                                && first.status().connections() == 0;
                    });
                    testClients.playUntil("every step has its verdict", () -> decided.size() >= sent.size());

                    assertEachStepTookEffectOnce();
                    assertThat(Nodes.counter(first, "relocations")).isEqualTo(2);
                    assertThat(other.hasCarried).isTrue();
                    testClients.enter(List.of(first.playUrl(), second.playUrl()), Login.guest("cat"), Listener.NONE);
                }
            }
        }
    }

    @Test
    void clientResumesOnANodeThatJoinedAfterItsLogin() throws Exception {
        try (Node first = Nodes.bind(game, LINGER);
                TestClients testClients = new TestClients()) {
            first.join();
            try (CuttableLink cuttableLink = new CuttableLink(first)) {
                Client ann = testClients.enter(List.of(cuttableLink.playUrl()), Login.guest("ann"), listener);
                try (Node second = Nodes.bind(game, LINGER, "cluster.join=" + first.clusterAddress())) {
                    second.join();
                    testClients.playUntil(
                            "she has been told of it",
                            () -> cuttableLink.hasDelivered(second.playUrl().toString()));

                    countThroughACut(testClients, ann, cuttableLink);

                    assertEachStepTookEffectOnce();
                    assertThat(second.status().connections()).isPositive();
                }
            }
        }
    }

    @Test
    void clientOfASilentNodePassesAnAddressThatHangsAndResumesThroughTheNext() throws Exception {
        try (Node node = Nodes.bind(game, LINGER);
                ServerSocket frozen = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
                TestClients testClients = new TestClients()) {
            node.join();
            try (CuttableLink cuttableLink = new CuttableLink(node)) {
                URI hangs = URI.create("ws://127.0.0.1:" + frozen.getLocalPort() + "/play");
                Client ann = testClients.enter(
                        List.of(cuttableLink.playUrl(), hangs, node.playUrl()), Login.guest("ann"), listener);

                cuttableLink.carriesUp = false;
                cuttableLink.carriesDown = false;
                sendTen(ann);
                testClients.playUntil("every step has its verdict", () -> decided.size() >= sent.size());

                assertEachStepTookEffectOnce();
            }
        }
    }

    private void assertEachStepTookEffectOnce() {
        assertThat(judged).hasValue(sent.size());
        assertThat(decided).isEqualTo(sent).extracting(Action::status).containsOnly(Action.Status.ACCEPTED);
        assertThat(resumes).containsOnly(Resumption.WHOLE);
    }

    private void countThroughACut(TestClients testClients, Client client, CuttableLink cuttableLink) throws Exception {
        sendTen(client);
        testClients.playUntil("the first steps have their verdicts", () -> decided.size() == sent.size());

        cuttableLink.carriesDown = false;
        sendTen(client);
        testClients.playUntil("steps are judged whose verdicts are lost", () -> judged.get() >= sent.size());

        cuttableLink.carriesUp = false;
        sendTen(client);
        client.update();

        cuttableLink.cut();
        testClients.playUntil("she has noticed", () -> client.isInterrupted() || !resumes.isEmpty());
        sendTen(client);
        testClients.playUntil("she is back", () -> !resumes.isEmpty());

        sendTen(client);
        testClients.playUntil("every step has its verdict", () -> decided.size() >= sent.size());
    }

    private void sendTen(Client client) {
        for (int i = 0; i < 10; i++) {
            sendOne(client);
        }
    }

    private void sendOne(Client client) {
        sent.add(client.messages()
                .send(Step.newBuilder().setNumber(sent.size() + 1).build()));
    }
}
