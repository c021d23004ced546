package dev.plesio.bots.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.bots.FakeClock;
import dev.plesio.client.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LinkTest {
    private static final long MS = 1_000_000;

    private final FakeClock time = new FakeClock();
    private final List<Integer> lengths = new ArrayList<>();
    private final List<Long> arrivalsMs = new ArrayList<>();
    private int receivedBeforeClose = -1;

    @Test
    void frameIsDelayedEachWay() {
        delayed(0).send(new byte[1]);
        time.advance(1000 * MS);

        assertThat(arrivalsMs).containsExactly(300L);
    }

    @Test
    void jitterSpreadsFramesButKeepsTheirOrderAndTheCloseLast() {
        Transport link = delayed(50);
        for (int i = 0; i < 500; i++) {
            link.send(new byte[i]);
            time.advance(20 * MS);
        }
        link.close();
        time.advance(1000 * MS);

        List<Long> tripsMs =
                lengths.stream().map(i -> arrivalsMs.get(i) - 20L * i).toList();
        assertThat(lengths).isSorted();
        assertThat(receivedBeforeClose).isEqualTo(500);
        assertThat(tripsMs)
                .allMatch(trip -> trip >= 200 && trip <= 400)
                .anyMatch(trip -> trip < 270)
                .anyMatch(trip -> trip > 370);
    }

    @Test
    void meterCountsTheHeaderThatEachSizeOfFrameHas() {
        MeteredTransport meter = new MeteredTransport(new EchoDatagrams());
        meter.open(new Recorder());

        List.of(125, 126, 65_535, 65_536).forEach(length -> meter.send(new byte[length]));

        assertThat(meter.receivedBytes()).isEqualTo((125 + 2) + (126 + 4) + (65_535 + 4) + (65_536 + 10));
    }

    private Transport delayed(int jitterMs) {
        Transport link = new DelayedTransport(
                new EchoDatagrams(),
                Duration.ofMillis(150),
                Duration.ofMillis(jitterMs),
                new SplittableRandom(1),
                time::nowNs,
                time::after);
        link.open(new Recorder());
        return link;
    }

    private static final class EchoDatagrams implements Transport {
        private Events events;

        @Override
        public void open(Events newEvents) {
            events = newEvents;
        }

        @Override
        public void send(byte[] frame) {
            events.received(frame);
        }

        @Override
        public void close() {
            events.closed("closed");
        }
    }

    private final class Recorder implements Transport.Events {
        @Override
        public void opened() {}

        @Override
        public void received(byte[] frame) {
            lengths.add(frame.length);
            arrivalsMs.add(time.nowNs() / MS);
        }

        @Override
        public void closed(String cause) {
            receivedBeforeClose = lengths.size();
        }
    }
}
