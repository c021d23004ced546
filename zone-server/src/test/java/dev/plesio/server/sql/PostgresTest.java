package dev.plesio.server.sql;

import static dev.plesio.server.sql.OnBothStores.ANN;
import static dev.plesio.server.sql.OnBothStores.deal;
import static dev.plesio.server.sql.OnBothStores.pay;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plesio.server.postgres.TestPostgres;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What only a database server can do wrong. */
class PostgresTest {
    private final TestPostgres server = TestPostgres.shared();

    @Test
    void storeIsAwayWhileTheServerIsAndComesBackByItself() throws Exception {
        Request wages = deal("wages", 1, null, pay(null, ANN, 7));
        try (Site site = new Site(Site.Kind.POSTGRESQL, server.newDatabase())) {
            Database store = site.open();
            store.execute(deal("gift", 1, null, pay(null, ANN, 1)));
            server.crash();
            try {
                assertThat(store.execute(wages)).isEqualTo(new Result.Unavailable());
                assertThatThrownBy(site::open).hasMessageContainingAll("cannot open the store", "refused");
            } finally {
                server.start();
            }

            await().atMost(Duration.ofMinutes(1)).until(() -> store.execute(wages) instanceof Result.Committed);
            assertThat(Inspection.check(site.settings()).stacks().get("gold").held())
                    .isEqualTo(8);
        }
    }

    @Test
    void databaseThatCannotHoldEveryNameIsRefused() {
        try (Site site = new Site(Site.Kind.POSTGRESQL, server.newDatabase("LATIN1"))) {
            assertThatThrownBy(site::open).isInstanceOf(StoreException.class).hasMessageContainingAll("LATIN1", "UTF8");
        }
    }
}
