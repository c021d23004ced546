package dev.plesio.server.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.accounts.AccountQueries;
import dev.plesio.server.sql.accounts.CommandLog;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What the admin port asks of the store. */
class OperatorsTest extends OnBothStores {
    @Test
    void charactersAreFoundByIdAccountOrTheStartOfTheirNamesAndNothingIsAWildcard() throws Exception {
        identify("token:a", "Ann", 1);
        identify("guest:annika", "annika", 2);
        identify("token:b", "1an", 3);
        identify("token:b", "Éa🦉", 4);
        identify("token:b", "%_'", 5);

        assertThat(search("aN", 9)).containsExactly(1L, 2L);
        assertThat(search("1", 9)).containsExactly(1L, 3L);
        assertThat(search("account:b", 9)).containsExactly(5L, 3L, 4L);
        assertThat(search("ÉA", 9)).containsExactly(4L);
        assertThat(search("%", 9)).containsExactly(5L);
        assertThat(search("9".repeat(19), 9)).isEmpty();
        assertThat(search("", 2)).containsExactly(5L, 3L);
    }

    @Test
    void banOutlastsARestartAndVoidsTheLoginsThatWereUnderWay() throws Exception {
        identify("token:ann", "Ann", 1);
        identify("token:ann", "Bob", 2);
        store.execute(new Request.Open(ANN, 1, 10));
        AccountQueries.Ban ban = new AccountQueries.Ban("account:ann", "rude", 5);

        assertThat(new AccountQueries(store).ban(ban)).contains(List.of(1L));
        reopen();

        assertThat(identify("token:ann", "Cy", 3)).isEqualTo(new Result.Banned("rude"));
        assertThat(open(ANN, 1).logins()).isEmpty();
        assertThat(as(Result.Opened.class, store.execute(new Request.Open(BOB, 1, 20)))
                        .logins())
                .isEmpty();
        assertThat(identify("guest:ann", "Ann", 4)).isEqualTo(new Result.Identified(4));
        AccountQueries accountQueries = new AccountQueries(store);
        assertThat(accountQueries.bans("", 9)).containsExactly(ban);
        assertThat(accountQueries.bans("account:ann", 9)).isEmpty();
        assertThat(accountQueries.unban("account:ann")).isTrue();
        assertThat(identify("token:ann", "Ann", 9)).isEqualTo(new Result.Identified(1));
    }

    @Test
    void ofNodesThatRecordOneKeyAtOnceOnlyOneCommits() throws Exception {
        identify("token:ann", "Ann", 1);
        List<Callable<CommandLog.Recorded>> nodes = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            Database node = storeRig.open();
            StoreTransaction transaction =
                    transaction("payment " + i, 1, null, pay(null, ANN, 10)).transaction();
            nodes.add(() -> record(node, "refund", transaction));
        }

        ExecutorService threads = Executors.newFixedThreadPool(nodes.size());
        List<Boolean> repeated = new ArrayList<>();
        for (Future<CommandLog.Recorded> settled : threads.invokeAll(nodes)) {
            repeated.add(settled.get().repeated());
        }
        threads.shutdown();

        assertThat(repeated).containsExactlyInAnyOrder(false, true, true);
        assertThat(gold(ANN)).isEqualTo(10);
        assertThat(audit().transactions()).isOne();
    }

    @Test
    void commandWhoseTransactionCannotCommitIsKeptAsARefusal() throws Exception {
        identify("token:ann", "Ann", 1);

        record(store, "debt", transaction("a", 1, null, pay(ANN, null, 10)).transaction());
        record(store, "typo", transaction("b", 1, null, pay(null, BOB, 10)).transaction());

        assertThat(new CommandLog(store).recent(9))
                .allMatch(outcome -> outcome.reply() == null)
                .map(CommandLog.Outcome::refusal)
                .containsExactlyInAnyOrder("Refused[step=0, shortfall=NOT_HELD]", "there is no character 2");
        assertThat(audit().transactions()).isZero();
    }

    @Test
    void fencedNodeBansNobody() {
        identify("token:ann", "Ann", 1);
        store.writeAs(7);

        assertThatThrownBy(() -> new AccountQueries(store).ban(new AccountQueries.Ban("account:ann", "rude", 5)))
                .hasMessageContaining("has been fenced");
    }

    private Result identify(String account, String name, long id) {
        return store.execute(new Request.Identify(account, name, id, 0));
    }

    private List<Long> search(String text, int limit) throws StoreException {
        return new AccountQueries(store)
                .search(text, limit).stream().map(AccountQueries.Listing::id).toList();
    }

    private static CommandLog.Recorded record(Database node, String key, StoreTransaction transaction)
            throws StoreException {
        return new CommandLog(node)
                .record(new CommandLog.Outcome(key, "a.B", "{}", 1, "::1", null, "{}"), transaction, Result::toString);
    }
}
