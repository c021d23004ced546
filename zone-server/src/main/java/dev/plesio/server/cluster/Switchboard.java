package dev.plesio.server.cluster;

import dev.plesio.server.connection.Loops;
import dev.plesio.server.game.Supervisor;
import dev.plesio.server.world.Session;
import dev.plesio.server.world.ToConnection;
import dev.plesio.server.world.ToLoop;
import java.util.List;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** The one actor on each node to which other nodes send their bundles, for its event loops and its entities. */
final class Switchboard {
    static final String NAME = "switchboard";

    sealed interface Message {}

    /** Each is an {@link Item}, as Kryo wrote it. */
    record Bundle(List<byte[]> items) implements Message {}

    /** What a node says of itself every second: all shards that it has, where it takes clients if it can say, and whether it stops. */
    record Claims(long node, List<String> shards, String playUrl, boolean leaving) implements Message {}

    sealed interface Item {}

    record ForConnection(Session session, ToConnection message) implements Item {}

    record ForLoops(long loops, ToLoop message) implements Item {}

    record ForEntity(String type, String id, Object message) implements Item {}

    /** A shard has its first entity on this node. */
    record Arrival(long node, String shard) implements Item {}

    /** Sent every second for as long as a node has any, so that such a rule does not run again on another. */
    record Suspended(List<Supervisor.Suspension> rules) implements Item {}

    private Switchboard() {}

    static Behavior<Message> create(
            Loops loops,
            Consumer<ForEntity> entities,
            Consumer<Claims> homes,
            Consumer<Arrival> arrivals,
            Consumer<Supervisor.Suspension> suspensions) {
        KryoCodec codec = new KryoCodec();
        Behavior<Message> sorting = Behaviors.receiveMessage(message -> {
            if (message instanceof Claims claims) {
                homes.accept(claims);
            } else if (message instanceof Bundle bundle) {
                bundle.items.forEach(bytes -> deliver(codec.decode(bytes), loops, entities, arrivals, suspensions));
            }
            return Behaviors.same();
        });
        return Behaviors.supervise(sorting).onFailure(SupervisorStrategy.resume());
    }

    private static void deliver(
            Object item,
            Loops loops,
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
