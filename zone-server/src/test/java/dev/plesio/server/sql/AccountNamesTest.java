package dev.plesio.server.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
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
    void eachStoredSpellingKeepsItsAccountAndAnyOtherFindsOne(Site.Kind kind, @TempDir Path folder) throws Exception {
        try (Site site = kind.in(folder)) {
            String dump = "store-1." + (kind == Site.Kind.SQLITE ? "sqlite" : "postgresql") + ".sql";
            Dumps.restore(kind, site, Path.of(System.getProperty("plesio.root"), "compatibility", dump));
            long id = 900;
            for (String account : List.of(ZOE_DECOMPOSED, ZOE, VIET_HALF_COMPOSED)) {
                site.tamper("INSERT INTO accounts (name, created_ms) VALUES ('" + account + "', " + id + ")");
                site.tamper("INSERT INTO characters (id, account, name, ordinal, created_ms) VALUES (" + id++ + ", '"
                        + account + "', '" + account.substring("guest:".length()) + "', 1, 0)");
            }
            assertThat(Inspection.history(site.settings(), VIET, Long.MAX_VALUE, 1)
                            .toJson()
                            .toString())
                    .contains("character:902");

            Database store = site.open();
            Directory directory = new Directory(store);

            assertThat(store.execute(List.of(
                            new Request.FindAccount(ZOE),
                            new Request.FindAccount(ZOE_DECOMPOSED),
                            new Request.FindAccount(VIET),
                            new Request.FindAccount("guest:Zoe"))))
                    .containsExactly(
                            new Result.Account(ZOE),
                            new Result.Account(ZOE_DECOMPOSED),
                            new Result.Account(VIET_HALF_COMPOSED),
                            new Result.Account(null));
            assertThat(directory.search(ZOE, 9))
                    .extracting(Directory.Listing::id)
                    .containsExactly(901L, 900L);
            assertThat(directory.search("zo\u00eb", 9)).hasSize(2);
            assertThat(directory.search("VIET", 9))
                    .extracting(Directory.Listing::id)
                    .containsExactly(902L);

            assertThat(directory.ban(new Directory.Ban(VIET, "rude", 1))).isPresent();
            assertThat(directory.bans("", 9)).extracting(Directory.Ban::account).contains(VIET_HALF_COMPOSED);
            assertThat(directory.unban(VIET)).isTrue();

            Directory.DeletionOrder order = new Directory.DeletionOrder(ZOE, "asked", "192.0.2.7", 1);
            assertThat(directory.delete(order).now()).containsExactly(901L);
            assertThat(directory.delete(order).now())
                    .as("a repeat spares the twin")
                    .isEmpty();
        }
    }
}
