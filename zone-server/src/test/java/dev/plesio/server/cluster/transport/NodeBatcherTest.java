package dev.plesio.server.cluster.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NodeBatcherTest {
    private final List<List<Integer>> sizesSent = new ArrayList<>();
    private final ArrayDeque<Runnable> timers = new ArrayDeque<>();
    private final List<Long> gapsMs = new ArrayList<>();
    private final NodeBatcher batcher = new NodeBatcher(
            batch -> sizesSent.add(
                    batch.items().stream().map(item -> item.length).toList()),
            (gap, flush) -> {
                gapsMs.add(gap.toMillis());
                timers.add(flush);
            });

    @Test
    void gapIsLongerOnlyAfterALargeBatch() {
        IntStream.range(0, 10).forEach(unused -> batcher.add(new byte[1]));
        timers.remove().run();
        batcher.add(new byte[1]);
        timers.remove().run();

        assertThat(gapsMs).containsExactly(10L, 25L, 10L);
    }

    @Test
    void firstMessageAfterAPauseGoesAtOnceAndThoseBehindItTogether() {
        IntStream.of(1, 2, 3).forEach(size -> batcher.add(new byte[size]));
        assertThat(sizesSent).containsExactly(List.of(1));

        timers.remove().run();
        timers.remove().run();
        assertThat(timers).isEmpty();
        batcher.add(new byte[4]);

        assertThat(sizesSent).containsExactly(List.of(1), List.of(2, 3), List.of(4));
    }

    @Test
    void largeMessageSharesItsBatchWithNoOther() {
        IntStream.of(1, 2, 250_000, 3).forEach(size -> batcher.add(new byte[size]));
        timers.remove().run();

        assertThat(sizesSent).containsExactly(List.of(1), List.of(2), List.of(250_000), List.of(3));
    }
}
