package dev.plesio.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.world.Carriage;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.ToZone;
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
        add(new Switchboard.Bundle(Collections.nCopies(SheddingMailbox.MAX_WAITING, new byte[0])));
        add(new ToZone.StayAwake(true));
        add(new Carriage.Vacate());
        add(new Shell.Local("the store's answer"));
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
