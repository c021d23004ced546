package dev.plesio.server.cluster.transport;

import dev.plesio.server.cluster.codec.KryoCodec;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.player.Session;
import dev.plesio.server.core.rules.runtime.Supervisor;
import dev.plesio.server.core.session.GatewayLoops;
import java.util.List;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** The one actor on each node to which other nodes send their bundles, for its event loops and its entities. */
public final class NodeInbox {
    public static final String NAME = "switchboard";

    public sealed interface Message {}

    /** Each is an {@link Item}, as Kryo wrote it. */
    public record Batch(List<byte[]> items) implements Message {}

    /** What a node says of itself every second: all shards that it has, where it takes clients if it can say, and whether it stops. */
    public record Claims(long node, List<String> shards, String playUrl, boolean leaving) implements Message {}

    public sealed interface Item {}

    public record ForConnection(Session session, ToConnection message) implements Item {}

    public record ForLoops(long loops, ToLoop message) implements Item {}

    public record ForEntity(String type, String id, Object message) implements Item {}

    /** A shard has its first entity on this node. */
    public record Arrival(long node, String shard) implements Item {}

    /** Sent every second for as long as a node has any, so that such a rule does not run again on another. */
    public record Suspended(List<Supervisor.Suspension> rules) implements Item {}

    private NodeInbox() {}

    public static Behavior<Message> create(
            GatewayLoops loops,
            Consumer<ForEntity> entities,
            Consumer<Claims> homes,
            Consumer<Arrival> arrivals,
            Consumer<Supervisor.Suspension> suspensions) {
        KryoCodec codec = new KryoCodec();
        Behavior<Message> sorting = Behaviors.receiveMessage(message -> {
            if (message instanceof Claims claims) {
                homes.accept(claims);
            } else if (message instanceof Batch batch) {
                batch.items.forEach(bytes -> deliver(codec.decode(bytes), loops, entities, arrivals, suspensions));
            }
            return Behaviors.same();
        });
        return Behaviors.supervise(sorting).onFailure(SupervisorStrategy.resume());
    }

    private static void deliver(
            Object item,
            GatewayLoops loops,
            Consumer<ForEntity> entities,
            Consumer<Arrival> arrivals,
            Consumer<Supervisor.Suspension> suspensions) {
        if (item instanceof ForConnection one) {
            loops.deliver(one.session, one.message);
        } else if (item instanceof ForLoops one) {
            loops.deliver(one.loops, one.message);
        } else if (item instanceof ForEntity one) {
            entities.accept(one);
        } else if (item instanceof Arrival one) {
            arrivals.accept(one);
        } else if (item instanceof Suspended suspended) {
            suspended.rules.forEach(suspensions);
        }
    }
}
