package dev.plesio.server.cluster.actors;

import com.typesafe.config.Config;
import dev.plesio.server.cluster.transport.NodeMessage;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.runtime.Counters;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.setup.Setup;
import org.apache.pekko.dispatch.Envelope;
import org.apache.pekko.dispatch.MailboxType;
import org.apache.pekko.dispatch.MessageQueue;
import org.apache.pekko.dispatch.ProducesMessageQueue;
import org.apache.pekko.dispatch.UnboundedMailbox;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A mailbox that drops the world's messages once too many wait, as the network might. Pekko's own bounded ones would
 * also drop an actor's timer or the store's answer, which nobody sends again.
 */
public final class SheddingMailbox implements MailboxType, ProducesMessageQueue<MessageQueue> {
    /** Its section in {@code pekko.conf}. */
    public static final String ID = "pekko.shedding-mailbox";

    /** Seconds of work for the busiest zone. */
    static final int MAX_WAITING = 32_768;

    /** Passes the node's counters to the mailbox, which Pekko instantiates by name. */
    public static final class CountersSetup extends Setup {
        private final Counters counters;

        public CountersSetup(Counters counters) {
            this.counters = counters;
        }
    }

    private final Counters counters;

    @SuppressWarnings("UnusedVariable") // Pekko looks for this very constructor.
    public SheddingMailbox(ActorSystem.Settings settings, Config config) {
        this(settings.setup().get(CountersSetup.class).orElseThrow().counters);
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
        if (message instanceof NodeMessage.Batch batch) {
            return batch.items().size();
        }
        boolean isSentOnce = message instanceof ActorAdapter.Task
                || message instanceof ToAnyActor.PrepareMigration
                || message instanceof ToAnyActor.CallResult;
        return isSentOnce ? 0 : 1;
    }

    @SuppressWarnings("serial") // Only by inheritance.
    private final class Waiting extends UnboundedMailbox.MessageQueue {
        private final AtomicInteger weight = new AtomicInteger();

        @Override
        public void enqueue(ActorRef receiver, Envelope envelope) {
            int more = weightOf(envelope.message());
            if (more > 0 && weight.get() >= MAX_WAITING) {
                counters.count(Counters.Event.MAILBOX_OVERFLOWS);
            } else {
                weight.addAndGet(more);
                add(envelope);
            }
        }

        @Override
        public @Nullable Envelope dequeue() {
            Envelope next = poll();
            if (next != null) {
                weight.addAndGet(-weightOf(next.message()));
            }
            return next;
        }
    }
}
