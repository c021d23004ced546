package dev.plesio.server.sql.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.Dumps;
import dev.plesio.server.sql.Inspection;
import dev.plesio.server.sql.StoreRig;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A store of format 1, which took any spelling of a name. */
class AccountNamesTest {
    private static final String ZOE = "guest:Zo\u00eb";
    private static final String ZOE_DECOMPOSED = "guest:Zoe\u0308";
    private static final String VIET = "guest:Vi\u1ec7t";
    private static final String VIET_HALF_COMPOSED = "guest:Vi\u00ea\u0323t";

    @ParameterizedTest
    @EnumSource
    void eachStoredSpellingKeepsItsAccountAndAnyOtherFindsOne(StoreRig.Kind kind, @TempDir Path folder)
            throws Exception {
        try (StoreRig storeRig = kind.in(folder)) {
            String dump = "store-1." + (kind == StoreRig.Kind.SQLITE ? "sqlite" : "postgresql") + ".sql";
            Dumps.restore(kind, storeRig, Path.of(System.getProperty("plesio.root"), "compatibility", dump));
            long id = 900;
            for (String account : List.of(ZOE_DECOMPOSED, ZOE, VIET_HALF_COMPOSED)) {
                storeRig.tamper("INSERT INTO accounts (name, created_ms) VALUES ('" + account + "', " + id + ")");
                storeRig.tamper("INSERT INTO characters (id, account, name, ordinal, created_ms) VALUES (" + id++
                        + ", '" + account + "', '" + account.substring("guest:".length()) + "', 1, 0)");
            }
            assertThat(Inspection.history(storeRig.settings(), VIET, Long.MAX_VALUE, 1)
                            .toJson()
                            .toString())
                    .contains("character:902");

            Database store = storeRig.open();
            AccountQueries accountQueries = new AccountQueries(store);

            assertThat(store.execute(List.of(
                            new Request.ListCharacters(ZOE),
                            new Request.ListCharacters(ZOE_DECOMPOSED),
                            new Request.ListCharacters(VIET),
                            new Request.ListCharacters("guest:Zoe"))))
                    .extracting(result -> ((Result.Characters) result).account())
                    .containsExactly(ZOE, ZOE_DECOMPOSED, VIET_HALF_COMPOSED, null);
            assertThat(accountQueries.search(ZOE, 9))
                    .extracting(AccountQueries.Listing::id)
                    .containsExactly(901L, 900L);
            assertThat(accountQueries.search("zo\u00eb", 9)).hasSize(2);
            assertThat(accountQueries.search("VIET", 9))
                    .extracting(AccountQueries.Listing::id)
                    .containsExactly(902L);

            assertThat(accountQueries.ban(new AccountQueries.Ban(VIET, "rude", 1)))
                    .isPresent();
            assertThat(accountQueries.bans("", 9))
                    .extracting(AccountQueries.Ban::account)
                    .contains(VIET_HALF_COMPOSED);
            assertThat(accountQueries.unban(VIET)).isTrue();

            AccountQueries.DeletionOrder order = new AccountQueries.DeletionOrder(ZOE, "asked", "192.0.2.7", 1);
            assertThat(accountQueries.delete(order).now()).containsExactly(901L);
            assertThat(accountQueries.delete(order).now())
                    .as("a repeat spares the twin")
                    .isEmpty();
        }
    }
}
