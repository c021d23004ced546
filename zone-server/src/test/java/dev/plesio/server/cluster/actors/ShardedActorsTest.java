package dev.plesio.server.cluster.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plesio.server.cluster.TestMember;
import dev.plesio.server.core.ActorFactory;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A cluster of one, whose clock stands still and whose store never answers. */
class ShardedActorsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    @AutoClose
    private final TestMember node = new TestMember();

    private ShardedActors actors;

    @BeforeEach
    void start() throws SettingsException {
        WorldConfig config = Settings.readWorld(null, List.of());
        MessageBus silent = (MessageBus) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {MessageBus.class}, (proxy, method, arguments) -> null);
        node.cluster.join(node.cluster.selfAddress());
        actors = new ShardedActors(node.system, node.members, node.links, node.timers, () -> 1, new Counters());
        actors.start(new ActorFactory(config, silent, actors.checkpoints(), new Counters(), () -> 1), null);
    }

    @Test
    void actorLearnsItsOwnAddressWhateverCharactersThatHas() {
        List<ActorAddress> addresses = List.of(
                new ActorAddress.OfChannel(""),
                new ActorAddress.OfChannel("a+b c/%20#é$"),
                new ActorAddress.OfGroup("test.Party", "x/y+z"),
                new ActorAddress.OfPlayer(7));

        addresses.forEach(this::awaitStart);

        assertThat(actors.runningHere(ActorAddress.class)).containsExactlyInAnyOrderElementsOf(addresses);
    }

    @Test
    void actorThatThrowsStopsAndItsNextMessageStartsAnother() {
        ActorAddress channel = new ActorAddress.OfChannel("trade");
        ActorAdapter first = awaitStart(channel);

        first.tell(new ActorAdapter.Task(() -> {
            throw new AssertionError("thrown by the test");
        }));
        await().atMost(PATIENCE).until(() -> !actors.find(channel).equals(Optional.of(first)));

        assertThat(awaitStart(channel).self()).isNotEqualTo(first.self());
    }

    /** A channel without a subscriber would stop at once. */
    private ActorAdapter awaitStart(ActorAddress address) {
        Object first =
                address instanceof ActorAddress.OfChannel ? new ToChannel.Subscribe(1, 0, 0) : new ToAnyActor.Start();
        return await().atMost(PATIENCE)
                .until(
                        () -> {
                            actors.tell(address, first);
                            return actors.find(address);
                        },
                        Optional::isPresent)
                .orElseThrow();
    }
}
