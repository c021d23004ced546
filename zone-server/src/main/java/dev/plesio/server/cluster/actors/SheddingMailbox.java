package dev.plesio.server.cluster.actors;

import com.typesafe.config.Config;
import dev.plesio.server.cluster.NodeSetup;
import dev.plesio.server.cluster.transport.NodeInbox;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.runtime.Counters;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.typed.MailboxSelector;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.dispatch.Envelope;
import org.apache.pekko.dispatch.MailboxType;
import org.apache.pekko.dispatch.MessageQueue;
import org.apache.pekko.dispatch.ProducesMessageQueue;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A mailbox that drops the world's messages once too many wait, as the network might. Pekko's own bounded ones would
 * also drop an actor's timer or the store's answer, which nobody sends again.
 */
public final class SheddingMailbox implements MailboxType, ProducesMessageQueue<MessageQueue> {
    static final Props PROPS = MailboxSelector.fromConfig("pekko.shedding-mailbox");

    /** Seconds of work for the busiest zone. */
    static final int MAX_WAITING = 32_768;

    private final Counters counters;

    @SuppressWarnings("UnusedVariable") // Pekko looks for this very constructor.
    public SheddingMailbox(ActorSystem.Settings settings, Config config) {
        this(NodeSetup.of(settings).counters);
    }

    SheddingMailbox(Counters counters) {
        this.counters = counters;
    }

    @Override
    public MessageQueue create(Option<ActorRef> owner, Option<ActorSystem> system) {
        return new Waiting();
    }

    /** Zero for what must not be dropped. */
    private static int weightOf(Object message) {
        if (message instanceof NodeInbox.Batch batch) {
            return batch.items().size();
        }
        boolean ofWorld = message instanceof ToZone || message instanceof ToPlayer || message instanceof ToChannel;
        return ofWorld
                        && !(message instanceof ToAnyActor.PrepareMigration)
                        && !(message instanceof ToAnyActor.CallResult)
                ? 1
                : 0;
    }

    private final class Waiting implements MessageQueue {
        private final Queue<Envelope> queue = new ConcurrentLinkedQueue<>();
        private final AtomicInteger weight = new AtomicInteger();

        @Override
        public void enqueue(ActorRef receiver, Envelope envelope) {
            int more = weightOf(envelope.message());
            if (more > 0 && weight.get() >= MAX_WAITING) {
                counters.count(Counters.Event.MAILBOX_OVERFLOWS);
            } else {
                weight.addAndGet(more);
                queue.add(envelope);
            }
        }

        @Override
        public @Nullable Envelope dequeue() {
            Envelope next = queue.poll();
            if (next != null) {
                weight.addAndGet(-weightOf(next.message()));
            }
            return next;
        }

        @Override
        public int numberOfMessages() {
            return queue.size();
        }

        @Override
        public boolean hasMessages() {
            return !queue.isEmpty();
        }

        @Override
        public void cleanUp(ActorRef owner, MessageQueue deadLetters) {
            for (Envelope next = dequeue(); next != null; next = dequeue()) {
                deadLetters.enqueue(owner, next);
            }
        }
    }
}
