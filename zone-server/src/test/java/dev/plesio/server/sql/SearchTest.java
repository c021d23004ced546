package dev.plesio.server.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.sql.accounts.AccountQueries;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How an operator finds a character. */
class SearchTest extends OnBothStores {
    @Test
    void anyWordOfANameOrAnAccountFindsItInAnyCaseAndWithoutAccents() throws Exception {
        create(1, "token:a", "Offline Olga");
        create(2, "token:b", "Émile");
        create(3, "guest:bot-3", "Rusty");
        create(4, "guest:bot-30", "Dusty");
        create(5, "token:auth0|ann@example.com", "xX_DarkWeiß77");
        create(6, "token:c", "Οδυσσεύς Олег");
        create(7, "token:d", "Olgamesh");
        create(8, "token:e", "\ufdfa".repeat(64));

        assertThat(search("Olga")).as("the start of a name comes first").containsExactly(7L, 1L);
        assertThat(search("offline o")).containsExactly(1L);
        for (String text : List.of("émile", "EMILE", "e\u0301m", "ÉMI")) {
            assertThat(search(text)).as(text).containsExactly(2L);
        }
        assertThat(search("bot-3")).containsExactly(3L, 4L);
        assertThat(search("guest:bot-3"))
                .as("a whole account finds only its own")
                .containsExactly(3L);
        assertThat(search("guest:Bot")).containsExactly(3L, 4L);
        assertThat(search("account:bot")).isEmpty();
        for (String text : List.of("dark", "WEISS", "77", "ann@ex")) {
            assertThat(search(text)).as(text).containsExactly(5L);
        }
        assertThat(search("ΟΔΥΣ")).containsExactly(6L);
        assertThat(search("олег")).containsExactly(6L);
        assertThat(search("\ufdfa")).containsExactly(8L);
        assertThat(search("guest")).isEmpty();
        assertThat(search("\u0301")).isEmpty();

        new AccountQueries(store).delete(new AccountQueries.DeletionOrder("account:a", "asked", "::1", 1));

        assertThat(search("Olga")).containsExactly(7L);
        assertThat(store.<List<Long>>quickRead(
                        session -> session.numbers("SELECT 1 FROM search_terms WHERE character_id = 1")))
                .as("no trace of a deleted name")
                .isEmpty();
    }

    @Test
    void characterThatMatchesInManyWaysTakesOnePlaceOfTheLimit() throws Exception {
        create(1, "guest:x la la la", "y la la la la");
        create(2, "token:b", "z lb");

        assertThat(new AccountQueries(store).search("l", 2))
                .extracting(AccountQueries.Listing::id)
                .containsExactly(1L, 2L);
    }

    private void create(long id, String account, String name) {
        store.execute(new Request.Identify(account, name, id, 0));
    }

    private List<Long> search(String text) throws StoreException {
        return new AccountQueries(store)
                .search(text, 9).stream().map(AccountQueries.Listing::id).toList();
    }
}
