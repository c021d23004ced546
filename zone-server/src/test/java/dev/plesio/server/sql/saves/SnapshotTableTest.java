package dev.plesio.server.sql.saves;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.OnBothStores;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SnapshotTableTest extends OnBothStores {
    private static final String OWLS = "group/Owls'; DROP TABLE luggage;-- 🦉";

    @Test
    void anotherNodeCollectsEveryByteOnceAndUnderItsOwnLabelOnly() throws Exception {
        byte[] data = new byte[1 << 20];
        new Random(1).nextBytes(data);
        as(Result.Saved.class, store.execute(new Request.PutSnapshot(OWLS, data, 2_000)));
        reopen();

        assertThat(take(store, OWLS.replace("Owls", "owls"), 1_000)).isNull();
        assertThat(take(store, OWLS, 1_000)).isEqualTo(data);
        assertThat(take(store, OWLS, 1_000)).isNull();
    }

    @Test
    void laterSnapshotReplacesEarlierWithItsOwnExpiry() {
        store.execute(put("first", 1_000));
        store.execute(put("second", 3_000));

        assertThat(take(store, OWLS, 2_999)).asString(UTF_8).isEqualTo("second");
    }

    @Test
    void expiredSnapshotIsThrownAwayEvenForAClockThatIsBehind() {
        store.execute(put("old", 2_000));

        assertThat(take(store, OWLS, 2_000)).isNull();
        assertThat(take(store, OWLS, 0)).isNull();
    }

    @Test
    void requestsThatShareACommitKeepTheirOrder() {
        Request take = new Request.TakeSnapshot(OWLS, 0);

        List<Result> results = store.execute(List.of(take, put("here", 1), take, take));

        assertThat(results.get(0)).isEqualTo(new Result.SnapshotTaken(null));
        assertThat(as(Result.SnapshotTaken.class, results.get(2)).data())
                .asString(UTF_8)
                .isEqualTo("here");
        assertThat(results.get(3)).isEqualTo(new Result.SnapshotTaken(null));
    }

    @Test
    void ofTwoNodesThatCollectAtOnceOneGetsIt() throws Exception {
        Database other = storeRig.open();
        for (int round = 0; round < 25; round++) {
            store.execute(put("prize", 1));

            CompletableFuture<byte[]> theirs = CompletableFuture.supplyAsync(() -> take(other, OWLS, 0));
            byte[] mine = take(store, OWLS, 0);

            assertThat(mine == null).isNotEqualTo(theirs.join() == null);
        }
    }

    private static Request put(String text, long expiryMs) {
        return new Request.PutSnapshot(OWLS, text.getBytes(UTF_8), expiryMs);
    }

    private static byte[] take(Database node, String label, long timeMs) {
        return as(Result.SnapshotTaken.class, node.execute(new Request.TakeSnapshot(label, timeMs)))
                .data();
    }
}
