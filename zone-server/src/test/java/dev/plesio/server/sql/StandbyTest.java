package dev.plesio.server.sql;

import static dev.plesio.server.sql.OnBothStores.ANN;
import static dev.plesio.server.sql.OnBothStores.pay;
import static dev.plesio.server.sql.OnBothStores.transaction;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.postgres.TestPostgres;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A real primary and a real standby, both in the store's URL. */
class StandbyTest {
    private final TestPostgres primary = TestPostgres.shared();

    @Test
    void nodeStaysOnThePrimaryAndNoticesThatAPromotedStandbyLacksItsCommits() throws Exception {
        String url = primary.newDatabase();
        try (StoreRig direct = new StoreRig(StoreRig.Kind.POSTGRESQL, url)) {
            direct.open().execute(wages("first", 207));
        }
        try (TestPostgres standby = primary.newStandby();
                StoreRig both = new StoreRig(
                        StoreRig.Kind.POSTGRESQL, url.replace(host(primary), host(standby) + "," + host(primary)));
                StoreRig copy = new StoreRig(StoreRig.Kind.POSTGRESQL, url.replace(host(primary), host(standby)))) {
            Database store = both.openAs(1);
            primary.crash();
            primary.start();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> store.execute(wages("after the restart", 3)) instanceof Result.Committed);
            await().atMost(Duration.ofMinutes(1)).until(() -> gold(copy) == 210);
            assertThatThrownBy(copy::open).hasMessageContaining("primary");

            standby.crash();
            assertThat(store.execute(wages("never replicated", 1_490))).isInstanceOf(Result.Committed.class);
            primary.crash();
            standby.start();
            standby.promote();

            await().atMost(Duration.ofMinutes(1)).until(() -> {
                assertThat(store.execute(wages("after the promotion", 1))).isEqualTo(new Result.Unavailable());
                return store.isRolledBack();
            });
            assertThat(gold(copy)).isEqualTo(210);
            assertThat(both.openAs(2).execute(wages("after the reload", 1))).isInstanceOf(Result.Committed.class);
        } finally {
            primary.start();
        }
    }

    private static Request wages(String key, long gold) {
        return transaction(key, 1, null, pay(null, ANN, gold));
    }

    private static long gold(StoreRig storeRig) throws Exception {
        return Inspection.check(storeRig.settings()).stacks().get("gold").held().longValue();
    }

    private static String host(TestPostgres server) {
        return "127.0.0.1:" + server.port();
    }
}
