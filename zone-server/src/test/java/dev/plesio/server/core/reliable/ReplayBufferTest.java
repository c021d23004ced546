package dev.plesio.server.core.reliable;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReplayBufferTest {
    private record Message(long number, int bytes) implements Sequenced {}

    private final ReplayBuffer<Message> buffer = new ReplayBuffer<>(300, 0);

    @Test
    void fullBufferLosesItsOldestMessagesAndSaysSo() {
        add(1, 2, 3, 4, 5);

        assertThat(buffer.after(1)).map(Message::number).containsExactly(3L, 4L, 5L);
        assertThat(buffer.isCompleteAfter(1)).isFalse();
        assertThat(buffer.isCompleteAfter(2)).isTrue();
    }

    @Test
    void acknowledgedMessagesMakeRoomAndAreNotLost() {
        add(1, 2, 3);
        buffer.acknowledge(2);
        add(4, 5);

        assertThat(buffer.after(3)).map(Message::number).containsExactly(4L, 5L);
        assertThat(buffer.isCompleteAfter(0)).isTrue();
    }

    @Test
    void receiverThatHasTheLastDroppedMessageMissesNothing() {
        add(10, 20, 30);
        buffer.dropBefore(30);

        assertThat(buffer.after(0)).map(Message::number).containsExactly(30L);
        assertThat(buffer.isCompleteAfter(10)).isFalse();
        assertThat(buffer.isCompleteAfter(20)).isTrue();
    }

    private void add(long... numbers) {
        LongStream.of(numbers).forEach(number -> buffer.add(new Message(number, 100)));
    }
}
