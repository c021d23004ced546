package dev.plesio.server.sql.dialect;

import static dev.plesio.server.sql.OnBothStores.ANN;
import static dev.plesio.server.sql.OnBothStores.BOB;
import static dev.plesio.server.sql.OnBothStores.pay;
import static dev.plesio.server.sql.OnBothStores.transaction;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.postgres.TestPostgres;
import dev.plesio.server.sql.Batch;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.Inspection;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.StoreRig;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What only a database server can do wrong. */
class PostgresTest {
    private final TestPostgres server = TestPostgres.shared();

    @Test
    void storeIsUnavailableWhileTheServerIsDownAndRecoversByItself() throws Exception {
        Request wages = transaction("wages", 1, null, pay(null, ANN, 7));
        try (StoreRig storeRig = new StoreRig(StoreRig.Kind.POSTGRESQL, server.newDatabase())) {
            Database store = storeRig.open();
            store.execute(transaction("gift", 1, null, pay(null, ANN, 1)));
            server.crash();
            try {
                assertThat(store.execute(wages)).isEqualTo(new Result.Unavailable());
                assertThatThrownBy(storeRig::open).hasMessageContainingAll("cannot open the store", "refused");
            } finally {
                server.start();
            }

            await().atMost(Duration.ofMinutes(1)).until(() -> store.execute(wages) instanceof Result.Committed);
            assertThat(Inspection.check(storeRig.settings())
                            .stacks()
                            .get("gold")
                            .held())
                    .isEqualTo(8);
        }
    }

    /** A batch that waited here, with its own locks held, would deadlock with any that wants one of those. */
    @Test
    void sweepOfRefusalsWaitsForNoOtherBatch() throws Exception {
        Request sweeping = transaction("debt", 0, null, pay(ANN, null, 1));
        try (StoreRig storeRig = new StoreRig(StoreRig.Kind.POSTGRESQL, server.newDatabase())) {
            Database store = storeRig.open();

            Result besideAnother = store.write(session -> {
                Batch.run(session, transaction("refusals", 0, null, pay(BOB, null, 1)));
                return store.execute(sweeping);
            });

            assertThat(besideAnother).isEqualTo(new Result.Refused(0, Result.Shortfall.NOT_HELD));
        }
    }

    @Test
    void databaseThatCannotHoldEveryNameIsRefused() {
        try (StoreRig storeRig = new StoreRig(StoreRig.Kind.POSTGRESQL, server.newDatabase("LATIN1"))) {
            assertThatThrownBy(storeRig::open)
                    .isInstanceOf(StoreException.class)
                    .hasMessageContainingAll("LATIN1", "UTF8");
        }
    }
}
