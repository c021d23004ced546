package dev.plesio.server.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class BatchingBusTest {
    private static final ToPlayer FIRST = new ToPlayer.Follow(1);
    private static final ToZone SECOND = new ToZone.StayAwake(true);

    private final List<Object> sent = new ArrayList<>();
    private final Queue<Runnable> actorTasks = new ArrayDeque<>();
    private final Queue<Runnable> gatewayTasks = new ArrayDeque<>();
    private final BatchingBus bus =
            new BatchingBus((to, message) -> sent.add(message), actorTasks::add, gatewayTasks::add);

    @Test
    void eachBatchWakesTheActorsOnceAndKeepsItsOrder() {
        for (int batch = 0; batch < 2; batch++) {
            sent.clear();
            bus.toPlayer(2, FIRST);
            bus.toZone(new ZoneKey(0, 0), SECOND);
            gatewayTasks.remove().run();
            assertThat(gatewayTasks).isEmpty();
            assertThat(sent).isEmpty();

            actorTasks.remove().run();

            assertThat(actorTasks).isEmpty();
            assertThat(sent).containsExactly(FIRST, SECOND);
        }
    }

    @Test
    void messageThatIsSentNowIsNotSentAgainWithItsBatch() {
        bus.toPlayer(2, FIRST);

        bus.sendNow();
        assertThat(sent).containsExactly(FIRST);

        gatewayTasks.remove().run();
        actorTasks.forEach(Runnable::run);
        assertThat(sent).containsExactly(FIRST);
    }
}
