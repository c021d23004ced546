package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.StringValue;
import dev.plesio.client.Action;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Login;
import dev.plesio.game.Admission;
import dev.plesio.game.Game;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.sample.Step;
import dev.plesio.server.sample.Trail;
import dev.plesio.server.sql.Inspection;
import dev.plesio.server.sql.StoreRig;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RestartOnNodesTest {
    private static final String ANN = "O'Ann \"🦉\" 100%";
    private static final String BOB = "Bob'); DROP TABLE saves;--";

    /** Only a logout or the stop can have saved anyone. */
    private static final String RARE_SAVES = "store.save-interval=10m";

    private final Map<String, List<String>> charactersAtLogin = new ConcurrentHashMap<>();

    private final Game game = rules -> {
        rules.players(Trail.class);
        rules.onLogin(login -> {
            charactersAtLogin.put(login.account(), login.characters());
            return Admission.as(login.account());
        });
        rules.onAction(
                Step.class,
                (zone, player, step) -> Verdict.accept()
                        .ifCommitted(Transaction.because(BOB)
                                .mint(player, ANN, step.getNumber())
                                .mintItem(player, StringValue.of(BOB))));
    };

    private record Sheet(long id, Vec3 position, Holdings holdings) {
        static Sheet of(Client client) {
            return new Sheet(
                    client.avatar().orElseThrow().id(),
                    client.avatar().orElseThrow().position(),
                    client.holdings());
        }
    }

    @ParameterizedTest
    @EnumSource
    void afterAStopAndAStartCharactersAreWhereTheyLeftAndHoldWhatTheyHeld(StoreRig.Kind kind, @TempDir Path folder)
            throws Exception {
        StoreRig storeRig = kind.in(folder);
        Sheet loggedOut;
        Sheet onlineAtTheStop;
        try (TestClients testClients = new TestClients();
                Node first = Nodes.bind(game, storeRig.assignment(), RARE_SAVES)) {
            first.join();
            try (Node second =
                    Nodes.bind(game, storeRig.assignment(), RARE_SAVES, "cluster.join=" + first.clusterAddress())) {
                second.join();
                Client ann = testClients.enter(second, ANN, Vec3.of(127, 64));
                Client bob = testClients.enter(first, BOB, Vec3.of(130, 66));
                earn(testClients, ann, 7);
                earn(testClients, bob, 9);
                testClients.walk(ann, Vec3.of(133, 64), bob);
                testClients.walk(bob, Vec3.of(130, 68), ann);
                testClients.playUntil("each sees the other stand", () -> seesStill(ann, bob) && seesStill(bob, ann));
                loggedOut = Sheet.of(ann);
                onlineAtTheStop = Sheet.of(bob);

                ann.close();
                testClients.playUntil("Ann has left", () -> bob.replicas().isEmpty());
            }
        }

        try (Node node = Nodes.bind(game, storeRig.assignment());
                TestClients testClients = new TestClients()) {
            node.join();
            assertIsBack(testClients, testClients.enter(node, Login.guest(ANN)), loggedOut);
            assertIsBack(testClients, testClients.enter(node, Login.guest(BOB)), onlineAtTheStop);
        }
        assertThat(charactersAtLogin).isEqualTo(Map.of(ANN, List.of(ANN), BOB, List.of(BOB)));
        assertThat(Inspection.check(storeRig.settings()).stacks().get(ANN).held())
                .isEqualTo(16);
    }

    private static void earn(TestClients testClients, Client client, int count) {
        Action action =
                client.messages().send(Step.newBuilder().setNumber(count).build());
        testClients.playUntil(
                "the wages have come",
                () -> action.status() == Action.Status.ACCEPTED
                        && client.holdings().count(ANN) == count);
    }

    private static boolean seesStill(Client subscriber, Client other) {
        Avatar avatar = other.avatar().orElseThrow();
        Motion seen = subscriber.replica(avatar.id()).orElseThrow().motion();
        return seen.velocity().equals(Vec3.ZERO) && seen.position().distanceTo(avatar.position()) < 0.3;
    }

    private static void assertIsBack(TestClients testClients, Client client, Sheet before) {
        testClients.playUntil("the holdings have come", () -> !client.holdings().equals(Holdings.NONE));
        Sheet now = Sheet.of(client);

        assertThat(now.id).isEqualTo(before.id);
        assertThat(now.position.distanceTo(before.position)).isLessThan(0.3);
        assertThat(now.holdings).isEqualTo(before.holdings);
        assertThat(now.holdings.items())
                .singleElement()
                .satisfies(item -> assertThat(item.as(StringValue.class)).contains(StringValue.of(BOB)));
    }
}
