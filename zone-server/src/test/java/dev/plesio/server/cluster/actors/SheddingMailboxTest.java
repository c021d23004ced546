package dev.plesio.server.cluster.actors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.cluster.transport.NodeMessage;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.runtime.Counters;
import java.util.Collections;
import org.apache.pekko.dispatch.Envelope;
import org.apache.pekko.dispatch.MessageQueue;
import org.junit.jupiter.api.Test;
import scala.Option;

class SheddingMailboxTest {
    private final Counters counters = new Counters();
    private final MessageQueue queue = new SheddingMailbox(counters).create(Option.empty(), Option.empty());

    @Test
    void fullMailboxDropsOnlyWhatIsSentAgain() {
        add(new NodeMessage.Batch(Collections.nCopies(SheddingMailbox.MAX_WAITING, new byte[0])));
        add(new ToZone.StayAwake(true));
        add(new ToAnyActor.PrepareMigration());
        add(new ActorAdapter.Task(() -> {}));
        assertThat(queue.numberOfMessages()).isEqualTo(3);

        queue.dequeue();
        add(new ToZone.StayAwake(true));

        assertThat(queue.numberOfMessages()).isEqualTo(3);
        assertThat(counters.get(Counters.Event.MAILBOX_OVERFLOWS)).isEqualTo(1);
    }

    private void add(Object message) {
        queue.enqueue(null, new Envelope(message, null));
    }
}
