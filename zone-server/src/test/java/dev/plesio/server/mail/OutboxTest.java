package dev.plesio.server.mail;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OutboxTest {
    private final List<Long> sentAtMs = new ArrayList<>();
    private final Outbox<Letter> outbox = new Outbox<>(letters -> sentAtMs.add(this.nowMs));
    private long nowMs;
    private long lastNumber;

    @Test
    void slowRecipientIsSentFewerCopiesAndAQuickOneIsSoonAskedAgain() {
        List<Integer> copies = Stream.of(1_000, 1_000, 1_000, 1, 1, 1, 400)
                .map(this::copiesUntilAnsweredAfter)
                .toList();

        assertThat(copies).containsExactly(3, 2, 2, 1, 1, 1, 2);
    }

    private int copiesUntilAnsweredAfter(int delayMs) {
        sentAtMs.clear();
        outbox.add(new Letter(++lastNumber, nowMs, Letter.Kind.OTHER, new byte[0]), nowMs);
        for (long endMs = nowMs + delayMs; nowMs < endMs; nowMs++) {
            outbox.retryIfDue(nowMs);
        }
        outbox.acknowledge(lastNumber, nowMs);
        return sentAtMs.size();
    }
}
