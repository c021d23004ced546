package dev.plesio.server.sql.accounts;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.Batch;
import dev.plesio.server.sql.Owners;
import dev.plesio.server.sql.dialect.SqlSession;
import dev.plesio.server.sql.inventory.InventoryCache;
import dev.plesio.server.sql.inventory.InventoryTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Deletes one account with its characters, in one database transaction. */
final class AccountDeletion {
    private final SqlSession session;
    private final String account;
    private final AccountQueries.DeletionOrder order;

    /** The account is spelt as in the tables. */
    AccountDeletion(SqlSession session, String account, AccountQueries.DeletionOrder order) {
        this.session = session;
        this.account = account;
        this.order = order;
    }

    /**
     * Returns empty, and changes nothing, if the account has gained or lost a character meanwhile. The caller must then
     * retry in a new transaction, because all locks are taken at once to avoid deadlocks.
     */
    Optional<AccountQueries.Deleted> run() throws SQLException {
        List<Long> characters = characters();
        List<String> locks = new ArrayList<>(List.of(account));
        for (long id : characters) {
            locks.add(Owners.key(Owner.character(id)));
            locks.add(burnKey(Owner.character(id)));
        }
        session.lock(locks);
        if (!characters().equals(characters)) {
            return Optional.empty();
        }
        for (long id : characters) {
            burnInventory(Owner.character(id));
            delete(id);
        }
        new Accounts(session).dropIfUnused(account);
        List<Long> gone = session.list(
                "SELECT owner FROM deleted_characters WHERE account = ? ORDER BY time_ms, owner",
                row -> Owners.id(Owners.parse(row.getString(1))),
                account);
        boolean banned = session.exists("SELECT 1 FROM bans WHERE account = ?", account);
        return Optional.of(new AccountQueries.Deleted(characters, gone, banned));
    }

    private List<Long> characters() throws SQLException {
        return session.numbers("SELECT id FROM characters WHERE account = ? ORDER BY ordinal", account);
    }

    /** Uses a transaction, so that the ledger still explains every inventory. */
    private void burnInventory(Owner character) throws SQLException {
        Inventory inventory =
                new InventoryTable(session, List.of(character), InventoryCache.Lookup.NONE).get(character);
        List<StoreTransaction.Step> steps = new ArrayList<>();
        inventory
                .stacks()
                .forEach(
                        stack -> steps.add(new StoreTransaction.OfStack(character, null, stack.name(), stack.count())));
        inventory.items().forEach(item -> steps.add(new StoreTransaction.OfItem(character, null, item.id())));
        if (steps.isEmpty()) {
            return;
        }
        StoreTransaction burn =
                new StoreTransaction(burnKey(character), order.timeMs(), "account deleted", order.timeMs(), steps);
        Result result =
                Batch.run(session, List.of(new Request.Transact(burn, null))).get(0);
        if (!(result instanceof Result.Committed)) {
            throw new SQLException("the inventory of " + Owners.key(character) + " cannot be burnt: " + result);
        }
    }

    private void delete(long id) throws SQLException {
        String owner = Owners.key(Owner.character(id));
        session.update("DELETE FROM saves WHERE owner = ?", owner);
        session.update("DELETE FROM characters WHERE id = ?", id);
        session.update(
                "INSERT INTO deleted_characters (owner, account, time_ms, source, reason) VALUES (?, ?, ?, ?, ?)",
                owner,
                account,
                order.timeMs(),
                order.source(),
                order.reason());
    }

    /** No transaction key of a game or a rule has this prefix. */
    private static String burnKey(Owner character) {
        return "deletion:" + Owners.key(character);
    }
}
