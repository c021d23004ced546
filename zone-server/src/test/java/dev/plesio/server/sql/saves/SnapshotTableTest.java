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
        as(Result.Saved.class, store.execute(new Request.Deposit(OWLS, data, 2_000)));
        reopen();

        assertThat(collect(store, OWLS.replace("Owls", "owls"), 1_000)).isNull();
        assertThat(collect(store, OWLS, 1_000)).isEqualTo(data);
        assertThat(collect(store, OWLS, 1_000)).isNull();
    }

    @Test
    void laterSnapshotReplacesEarlierWithItsOwnExpiry() {
        store.execute(deposit("first", 1_000));
        store.execute(deposit("second", 3_000));

        assertThat(collect(store, OWLS, 2_999)).asString(UTF_8).isEqualTo("second");
    }

    @Test
    void expiredSnapshotIsThrownAwayEvenForAClockThatIsBehind() {
        store.execute(deposit("old", 2_000));

        assertThat(collect(store, OWLS, 2_000)).isNull();
        assertThat(collect(store, OWLS, 0)).isNull();
    }

    @Test
    void requestsThatShareACommitKeepTheirOrder() {
        Request collect = new Request.Collect(OWLS, 0);

        List<Result> results = store.execute(List.of(collect, deposit("here", 1), collect, collect));

        assertThat(results.get(0)).isEqualTo(new Result.Collected(null));
        assertThat(as(Result.Collected.class, results.get(2)).data())
                .asString(UTF_8)
                .isEqualTo("here");
        assertThat(results.get(3)).isEqualTo(new Result.Collected(null));
    }

    @Test
    void ofTwoNodesThatCollectAtOnceOneGetsIt() throws Exception {
        Database other = storeRig.open();
        for (int round = 0; round < 25; round++) {
            store.execute(deposit("prize", 1));

            CompletableFuture<byte[]> theirs = CompletableFuture.supplyAsync(() -> collect(other, OWLS, 0));
            byte[] mine = collect(store, OWLS, 0);

            assertThat(mine == null).isNotEqualTo(theirs.join() == null);
        }
    }

    private static Request deposit(String text, long expiryMs) {
        return new Request.Deposit(OWLS, text.getBytes(UTF_8), expiryMs);
    }

    private static byte[] collect(Database node, String label, long timeMs) {
        return as(Result.Collected.class, node.execute(new Request.Collect(label, timeMs)))
                .data();
    }
}
