package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Disconnect;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.client.net.Network;
import dev.plesio.client.net.Trust;
import dev.plesio.protocol.terrain.Vec3;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Honest clients on real sockets. Their frames run on the test's thread, while it waits for something. */
public final class TestClients implements AutoCloseable {
    private static final double SPEED = 5;

    private final Network network;
    private final List<Client> clients = new ArrayList<>();

    public TestClients() {
        this(Trust.system());
    }

    public TestClients(Trust trust) {
        network = new Network(1, trust);
    }

    public Client enter(Node node, String name, Vec3 place) {
        return enter(node, Login.guest(name).spawnAt(place));
    }

    public Client enter(Node node, Login login) {
        return enter(node.playUrl(), login);
    }

    Client enter(URI url, Login login) {
        return enter(List.of(url), login, Listener.NONE);
    }

    public Client enter(List<URI> urls, Login login, Listener listener) {
        Client client = Client.connect(network.webSocket(urls), login, listener);
        clients.add(client);
        playUntil("the client has entered", () -> avatarOf(client).isPresent());
        return client;
    }

    /** Why a client does not get in. */
    public Disconnect refusalOf(URI url, Login login) {
        Client client = connect(url, login);
        playUntil("the client is refused", () -> {
            assertThat(client.avatar()).isEmpty();
            return client.disconnectCause().isPresent();
        });
        return client.disconnectCause().orElseThrow();
    }

    /** Returns once the server has confirmed the whole path, and the observer sees the walker at its end. */
    public void walk(Client walker, Vec3 goal, Client subscriber) {
        playUntil("the watcher sees the walker at " + goal, () -> {
            Avatar avatar = avatarOf(walker).orElseThrow();
            double leftM = avatar.position().distanceTo(goal);
            if (leftM > 0.01) {
                double stepM = SPEED * Math.min(0.1, walker.frameSeconds());
                avatar.moveTo(avatar.position().towards(goal, Math.min(1, stepM / leftM)));
                return false;
            }
            return avatar.unverified().isEmpty()
                    && subscriber
                            .replica(avatar.id())
                            .filter(seen -> seen.position().distanceTo(goal) < 0.5)
                            .isPresent();
        });
    }

    public void playUntil(String what, BooleanSupplier done) {
        await(what)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(90))
                .until(() -> {
                    clients.forEach(Client::update);
                    return done.getAsBoolean();
                });
    }

    public static boolean sees(Client subscriber, Client other) {
        return subscriber.replica(other.avatar().orElseThrow().id()).isPresent();
    }

    @Override
    public void close() {
        clients.forEach(Client::close);
        network.close();
    }

    private Client connect(URI url, Login login) {
        Client client = Client.connect(network.webSocket(url), login, Listener.NONE);
        clients.add(client);
        return client;
    }

    private static Optional<Avatar> avatarOf(Client client) {
        assertThat(client.disconnectCause()).isEmpty();
        return client.avatar();
    }
}
