package dev.plesio.server.sql.fencing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.OnBothStores;
import dev.plesio.server.sql.StoreException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A store that loses commits under running nodes. {@code StandbyTest} has a real one do so. */
class RollbackTest extends OnBothStores {
    @Test
    void nodeThatHasLostACommitStopsEveryNodeFromWritingOnce() throws Exception {
        Database loser = storeRig.openAs(1);
        Database bystander = storeRig.openAs(2);
        Database frozen = storeRig.openAs(3);
        loser.execute(wages("kept"));
        loser.execute(wages("lost"));
        frozen.execute(wages("lost too"));
        storeRig.tamper("UPDATE commit_counts SET commits = commits - 1");

        loser.probe();

        assertThat(bystander.execute(wages("late"))).isEqualTo(new Result.Unavailable());
        assertThat(List.of(loser, bystander))
                .allMatch(node -> node.isRolledBack() && !node.guard().isAvailable());
        assertThat(listed()).isEmpty();

        Database restarted = storeRig.openAs(4);
        frozen.probe();
        assertThat(frozen.isRolledBack()).isTrue();
        assertThat(listed()).containsExactly(4L);
        assertThat(restarted.execute(wages("new"))).isInstanceOf(Result.Committed.class);
        assertThat(restarted.lastRollbackMs()).isPositive();
    }

    @Test
    void writesThatRunAtOnceOrFailOrEndAreNoRollback() throws Exception {
        Database node = storeRig.openAs(1);
        IntStream.range(0, 4)
                .mapToObj(thread -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 10).forEach(i -> node.execute(wages(thread + "/" + i))),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(gold(ANN)).isEqualTo(40);

        storeRig.makeUnavailable();
        node.probe();
        assertThat(node.guard().isAvailable()).isFalse();
        assertThat(node.execute(wages("failed"))).isEqualTo(new Result.Unavailable());
        storeRig.makeAvailable();
        node.probe();
        assertThat(node.guard().isAvailable()).isTrue();

        node.guard().end();
        node.probe();
        assertThat(node.isRolledBack()).isFalse();
    }

    private static Request wages(String key) {
        return transaction(key, 1, null, pay(null, ANN, 1));
    }

    private List<Long> listed() throws StoreException {
        return store.quickRead(session -> session.numbers("SELECT uid FROM nodes"));
    }
}
