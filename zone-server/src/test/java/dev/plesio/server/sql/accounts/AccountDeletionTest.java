package dev.plesio.server.sql.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.OnBothStores;
import dev.plesio.server.sql.StoreException;
import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** An operator deletes the account of ANN, while BOB stays. */
class AccountDeletionTest extends OnBothStores {
    private static final Result DELETED = new Result.Refused(0, Result.Shortfall.DELETED);

    @Test
    void charactersSavesAndInventoryGoAndTheLedgerStaysWhole() throws Exception {
        populate();
        identify("token:ann", "Alt", 3);
        commit(new StoreTransaction.NewItem(Owner.character(3), "sword", new byte[] {1}));

        assertThat(delete(store)).isEqualTo(new AccountQueries.Deleted(List.of(1L, 3L), List.of(1L, 3L), false));
        reopen();

        assertThat(rows("characters")).isEqualTo(1);
        assertThat(rows("accounts")).isEqualTo(1);
        assertThat(rows("saves") + rows("items")).isZero();
        assertThat(gold(ANN)).isZero();
        assertThat(gold(BOB)).isEqualTo(30);
        assertThat(audit().stacks().get("gold").burnt()).isEqualTo(BigInteger.valueOf(70));
        assertThat(new AccountQueries(store).deletions("account:ann", 9))
                .containsExactly(
                        new AccountQueries.Deletion("3", "account:ann", 5, "192.0.2.7", "asked for it"),
                        new AccountQueries.Deletion("1", "account:ann", 5, "192.0.2.7", "asked for it"));
        assertThat(delete(store)).isEqualTo(new AccountQueries.Deleted(List.of(), List.of(1L, 3L), false));
    }

    @Test
    void whatWasUnderWayBringsNothingBackAndWhatHadCommittedStillSaysSo() throws Exception {
        populate();
        Request.Transact paid = transaction("paid", 1, null, pay(ANN, BOB, 5));
        store.execute(paid);
        delete(store);

        assertThat(store.execute(
                        List.of(save(ANN, 1, 2, "late"), new Request.FinalSave(save(ANN, 1, 2, "late"), false, 10))))
                .containsOnly(new Result.Saved(null));
        assertThat(as(Result.Opened.class, store.execute(new Request.Open(ANN, 2, 20)))
                        .logins())
                .isEmpty();
        assertThat(transact(pay(BOB, ANN, 1))).isEqualTo(DELETED);
        assertThat(transact(new StoreTransaction.NewItem(ANN, "sword", new byte[0])))
                .isEqualTo(DELETED);
        assertThat(store.execute(transaction("saving", 1, save(ANN, 1, 3, "late"), pay(null, BOB, 1))))
                .isEqualTo(DELETED);
        assertThat(store.execute(paid)).isInstanceOf(Result.Committed.class);

        assertThat(rows("saves")).isZero();
        assertThat(gold(BOB)).isEqualTo(35);
        audit();
    }

    @Test
    void accountThatComesBackGetsANewCharacterThoughItProposesTheOldId() throws Exception {
        populate();
        delete(store);

        assertThat(identify("token:ann", "Ann", 1)).isEqualTo(new Result.Identified(3));
    }

    @Test
    void banOutlastsTheDeletionAndLiftingItRemovesTheAccount() throws Exception {
        populate();
        AccountQueries accountQueries = new AccountQueries(store);
        accountQueries.ban(new AccountQueries.Ban("account:ann", "rude", 1));

        assertThat(delete(store).banned()).isTrue();
        assertThat(identify("token:ann", "Ann", 7)).isEqualTo(new Result.Banned("rude"));

        assertThat(accountQueries.unban("account:ann")).isTrue();
        assertThat(accountQueries.find("account:ann")).isEmpty();
    }

    @Test
    void anotherNodesTradesSavesAndNewCharactersLeaveNothingOnADeletedOne() throws Exception {
        populate();
        Database other = storeRig.open();
        CompletableFuture<Boolean> busy = new CompletableFuture<>();
        CompletableFuture<AccountQueries.Deleted> deletion = new CompletableFuture<>();
        CompletableFuture<Void> traffic = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 40 && !deletion.isDone(); i++) {
                List<Result> results = other.execute(List.of(
                        transaction("gift " + i, 1, save(ANN, 1, 2 + i, "busy"), pay(null, ANN, 3), pay(ANN, BOB, 1)),
                        new Request.Identify("token:ann", "Alt " + i, 100 + i, 0)));
                assertThat(results).noneMatch(Result.Unavailable.class::isInstance);
                busy.complete(true);
            }
        });
        CompletableFuture.anyOf(traffic, busy).join();

        deletion.complete(delete(store));
        traffic.join();

        assertThat(deletion.join().now()).contains(1L, 100L);
        assertThat(gold(ANN)).isZero();
        assertThat(rows("saves")).isZero();
        audit();
    }

    private void populate() {
        identify("token:ann", "Ann", 1);
        identify("guest:ann", "Bob", 2);
        store.execute(new Request.Open(ANN, 1, 10));
        store.execute(save(ANN, 1, 1, "level 9"));
        commit(pay(null, ANN, 100), pay(ANN, BOB, 30));
    }

    private static AccountQueries.Deleted delete(Database node) throws StoreException {
        return new AccountQueries(node)
                .delete(new AccountQueries.DeletionOrder("account:ann", "asked for it", "192.0.2.7", 5));
    }

    private Result identify(String account, String name, long id) {
        return store.execute(new Request.Identify(account, name, id, 0));
    }

    private long rows(String table) throws StoreException {
        return store.quickRead(session -> session.numbers("SELECT count(*) FROM " + table))
                .get(0);
    }
}
