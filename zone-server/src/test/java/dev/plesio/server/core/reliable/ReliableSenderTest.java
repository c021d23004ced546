package dev.plesio.server.core.reliable;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** When a sender sends, by example. */
class ReliableSenderTest {
    private static final ReliableSender.Config STOP_AND_WAIT = ReliableSender.Config.stopAndWait(300, 1_000);
    private static final ReliableSender.Config WINDOW_OF_THREE = new ReliableSender.Config(300, 3, 4_096, 10_000);

    private record Message(long number, int bytes) implements Sequenced {}

    private ReliableSender<Message> sender = new ReliableSender<>(STOP_AND_WAIT);
    private long nowMs;
    private long lastNumber;

    @Test
    void waitDoublesFromTheSecondTimeoutUpToFourTimes() {
        send(1);
        List<Long> retriesMs = new ArrayList<>();

        while (retriesMs.size() < 5) {
            nowMs = sender.retryMs();
            assertThat(sender.checkTimeout(nowMs - 1)).isFalse();
            assertThat(sender.checkTimeout(nowMs)).isTrue();
            assertThat(poll()).containsExactly(1L);
            retriesMs.add(nowMs);
        }

        assertThat(retriesMs).containsExactly(300L, 600L, 1_200L, 2_400L, 3_600L);
    }

    @Test
    void slowRecipientIsSentFewerCopiesAndAQuickOneIsSoonAskedAgain() {
        List<Integer> copies = Stream.of(1_000, 1_000, 1_000, 1, 1, 1, 400)
                .map(this::copiesUntilAnsweredAfter)
                .toList();

        assertThat(copies).containsExactly(3, 2, 2, 1, 1, 1, 2);
    }

    @Test
    void messagesThatWaitForAnAcknowledgementShareOneBatch() {
        assertThat(send(1)).containsExactly(1L);
        assertThat(send(1)).isEmpty();
        assertThat(send(1)).isEmpty();

        assertThat(acknowledge(1)).containsExactly(2L, 3L);
        assertThat(acknowledge(1)).isEmpty();
    }

    @Test
    void upToThreeSmallMessagesGoAtOnceAndNoneIsSentAgainForAnEarlierAnswer() {
        sender = new ReliableSender<>(WINDOW_OF_THREE);

        assertThat(send(1)).containsExactly(1L);
        assertThat(send(1)).containsExactly(1L, 2L);
        assertThat(send(1)).containsExactly(1L, 2L, 3L);
        assertThat(send(1)).isEmpty();
        assertThat(acknowledge(3)).containsExactly(4L);
        assertThat(send(1)).containsExactly(4L, 5L);
        assertThat(acknowledge(4)).isEmpty();
        assertThat(send(5_000)).isEmpty();
    }

    @Test
    void largeMessageWaitsOnlyForTheNextAcknowledgement() {
        sender = new ReliableSender<>(WINDOW_OF_THREE);
        send(1);
        send(1);

        assertThat(send(5_000)).isEmpty();
        assertThat(acknowledge(1)).containsExactly(2L, 3L);
    }

    @Test
    void newMessagesDoNotPutOffTheRetryOfAnEarlierOne() {
        sender = new ReliableSender<>(WINDOW_OF_THREE);
        send(1);
        nowMs = 200;

        send(1);

        assertThat(sender.retryMs()).isEqualTo(300);
    }

    @Test
    void messageLargerThanABatchGoesAlone() {
        send(1);
        send(ReliableSender.MAX_BATCH_BYTES + 1);
        send(1);

        assertThat(acknowledge(1)).containsExactly(2L);
        assertThat(acknowledge(2)).containsExactly(3L);
    }

    @Test
    void drainedSenderReturnsWhatWasUnacknowledgedAndStopsRetrying() {
        send(1);
        send(1);
        acknowledge(1);

        assertThat(sender.drain()).containsExactly(new Message(2, 1));
        assertThat(sender.retryMs()).isEqualTo(RetryTimer.NEVER);
        assertThat(send(1)).containsExactly(3L);
    }

    private int copiesUntilAnsweredAfter(int delayMs) {
        int copies = send(1).size();
        for (long endMs = nowMs + delayMs; nowMs < endMs; nowMs++) {
            sender.checkTimeout(nowMs);
            copies += poll().size();
        }
        acknowledge(lastNumber);
        return copies;
    }

    private List<Long> send(int bytes) {
        sender.add(new Message(++lastNumber, bytes));
        return poll();
    }

    private List<Long> acknowledge(long number) {
        sender.acknowledge(number, nowMs);
        return poll();
    }

    private List<Long> poll() {
        return sender.poll(nowMs).stream().map(Message::number).toList();
    }
}
