package dev.plesio.server.cluster.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plesio.server.cluster.TestMember;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.sql.saves.PendingSaves;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SaveRelayTest {
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    /** Several chunks long. */
    private static final Request.FinalSave SAVE = new Request.FinalSave(
            new Request.Save(Owner.character(1), 1, 2, new byte[400_000], 3, List.of(), 0, 5), true, 6);

    @AutoClose
    private final TestMember sender = new TestMember();

    @AutoClose
    private final TestMember receiver = new TestMember();

    private PendingSaves sent;

    @BeforeEach
    void formCluster() {
        sender.cluster.join(sender.cluster.selfAddress());
        receiver.cluster.join(sender.cluster.selfAddress());
        await().atMost(PATIENCE).until(() -> sender.members.othersStay() && receiver.members.othersStay());
        sent = startRelay(sender);
    }

    @Test
    void saveIsSentAgainUntilTheOtherNodeHasIt() {
        sent.addAndRelay(SAVE);
        await().atMost(PATIENCE).during(Duration.ofSeconds(1)).until(sent::hasUnrelayed);

        PendingSaves received = startRelay(receiver);

        await().atMost(PATIENCE).until(() -> !sent.hasUnrelayed());
        assertThat(received.all()).usingRecursiveComparison().isEqualTo(List.of(SAVE));
    }

    @Test
    void removedNodeIsNotWaitedFor() {
        sent.addAndRelay(SAVE);

        receiver.cluster.leave(receiver.cluster.selfAddress());

        await().atMost(PATIENCE).until(() -> !sent.hasUnrelayed());
    }

    @Test
    void saveAfterItsNodeHasLeftStaysUnrelayed() {
        sender.cluster.leave(sender.cluster.selfAddress());
        await().atMost(PATIENCE).until(() -> !sender.members.isMember());

        sent.addAndRelay(SAVE);

        assertThat(sent.hasUnrelayed()).isTrue();
    }

    /** The saves are never written, since their thread has stopped. */
    private static PendingSaves startRelay(TestMember member) {
        ScheduledExecutorService stopped = new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
        stopped.shutdown();
        PendingSaves saves = new PendingSaves(null, stopped);
        new SaveRelay(member.members, member.links, member.timers).start(saves);
        return saves;
    }
}
