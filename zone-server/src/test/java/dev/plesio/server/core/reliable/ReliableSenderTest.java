package dev.plesio.server.core.reliable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.messages.ClientMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReliableSenderTest {
    private final List<Long> sentAtMs = new ArrayList<>();
    private final ReliableSender<ClientMessage> sender =
            new ReliableSender<>(clientMessages -> sentAtMs.add(this.nowMs));
    private long nowMs;
    private long lastNumber;

    @Test
    void slowRecipientIsSentFewerCopiesAndAQuickOneIsSoonAskedAgain() {
        List<Integer> copies = Stream.of(1_000, 1_000, 1_000, 1, 1, 1, 400)
                .map(this::copiesUntilAnsweredAfter)
                .toList();

        assertThat(copies).containsExactly(3, 2, 2, 1, 1, 1, 2);
    }

    @Test
    void upToThreeSmallClientMessagesAreHurriedAndNoneIsSentAgainForAnEarlierAnswer() {
        List<List<Long>> sendings = new ArrayList<>();
        ReliableSender<ClientMessage> hurried = new ReliableSender<>(clientMessages ->
                sendings.add(clientMessages.stream().map(ClientMessage::number).toList()));
        for (long number = 1; number <= 4; number++) {
            hurried.queue(new ClientMessage(number, 0, ClientMessage.Kind.VERDICT, new byte[0]));
            hurried.hurry(0);
        }
        assertThat(sendings).containsExactly(List.of(1L), List.of(1L, 2L), List.of(1L, 2L, 3L));

        sendings.clear();
        hurried.acknowledge(3, 0);
        hurried.queue(new ClientMessage(5, 0, ClientMessage.Kind.VERDICT, new byte[0]));
        hurried.hurry(0);
        hurried.acknowledge(4, 0);
        hurried.queue(new ClientMessage(6, 0, ClientMessage.Kind.VERDICT, new byte[5_000]));
        hurried.hurry(0);

        assertThat(sendings).containsExactly(List.of(4L), List.of(4L, 5L));
    }

    private int copiesUntilAnsweredAfter(int delayMs) {
        sentAtMs.clear();
        sender.add(new ClientMessage(++lastNumber, nowMs, ClientMessage.Kind.OTHER, new byte[0]), nowMs);
        for (long endMs = nowMs + delayMs; nowMs < endMs; nowMs++) {
            sender.retryIfDue(nowMs);
        }
        sender.acknowledge(lastNumber, nowMs);
        return sentAtMs.size();
    }
}
