package dev.plesio.server.cluster;

import dev.plesio.server.connection.Loops;
import dev.plesio.server.world.Session;
import dev.plesio.server.world.ToConnection;
import dev.plesio.server.world.ToLoop;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** The one actor on each node through which other nodes reach its event loops. */
final class Switchboard {
    static final String NAME = "switchboard";

    sealed interface Message {}

    record ForConnection(Session session, ToConnection message) implements Message {}

    record ForLoops(long loops, ToLoop message) implements Message {}

    private Switchboard() {}

    static Behavior<Message> create(Loops loops) {
        return Behaviors.receiveMessage(message -> {
            if (message instanceof ForConnection letter) {
                loops.deliver(letter.session, letter.message);
            } else if (message instanceof ForLoops letter) {
                loops.deliver(letter.loops, letter.message);
            }
            return Behaviors.same();
        });
    }
}
