package dev.plesio.server.cluster.transport;

import dev.plesio.server.cluster.codec.KryoCodec;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.rules.runtime.Supervisor;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.session.GatewayLoops;
import java.util.List;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** Receives the batches that other nodes send, and dispatches their items to this node's gateway loops and actors. */
public final class NodeInbox {
    public static final String NAME = "node-inbox";

    public sealed interface Message {}

    /** Each element is an {@link Item}, encoded by Kryo. */
    public record Batch(List<byte[]> items) implements Message {}

    /** What a node announces every second: its shards, its public URL if it knows one, and whether it is leaving. */
    public record Announcement(long node, List<String> shards, String playUrl, boolean leaving) implements Message {}

    public sealed interface Item {}

    public record ForConnection(Session session, ToConnection message) implements Item {}

    public record ForLoops(long loops, ToLoop message) implements Item {}

    public record ForActor(String type, String id, Object message) implements Item {}

    /** Announces that a shard has got its first actor on a node. */
    public record Arrival(long node, String shard) implements Item {}

    /**
     * The rules that the watchdog has suspended, repeated every second so that they do not run on another node either.
     */
    public record Suspended(List<Supervisor.Suspension> rules) implements Item {}

    private NodeInbox() {}

    public static Behavior<Message> create(
            GatewayLoops loops,
            Consumer<ForActor> actors,
            Consumer<Announcement> announcements,
            Consumer<Arrival> arrivals,
            Consumer<Supervisor.Suspension> suspensions) {
        Consumer<Object> deliver = item -> {
            if (item instanceof ForConnection one) {
                loops.deliver(one.session, one.message);
            } else if (item instanceof ForLoops one) {
                loops.deliver(one.loops, one.message);
            } else if (item instanceof ForActor one) {
                actors.accept(one);
            } else if (item instanceof Arrival one) {
                arrivals.accept(one);
            } else if (item instanceof Suspended suspended) {
                suspended.rules.forEach(suspensions);
            }
        };
        KryoCodec codec = new KryoCodec();
        Behavior<Message> dispatching = Behaviors.receiveMessage(message -> {
            if (message instanceof Announcement announcement) {
                announcements.accept(announcement);
            } else if (message instanceof Batch batch) {
                batch.items.forEach(bytes -> deliver.accept(codec.decode(bytes)));
            }
            return Behaviors.same();
        });
        return Behaviors.supervise(dispatching).onFailure(SupervisorStrategy.resume());
    }
}
