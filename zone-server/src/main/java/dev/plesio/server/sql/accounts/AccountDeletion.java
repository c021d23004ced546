package dev.plesio.server.sql.accounts;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.Batch;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Deletes one account with its characters, in one database transaction.
 *
 * @param account as it is spelt in the tables
 */
record AccountDeletion(SqlSession session, String account, AccountQueries.DeletionOrder order) {
    private static final String RECORD =
            "INSERT INTO deleted_characters (owner, account, time_ms, source, reason) VALUES (?, ?, ?, ?, ?)";

    /**
     * Returns empty, and changes nothing, if the account has gained or lost a character or a record meanwhile. The caller must then
     * retry in a new transaction, because all locks are taken at once to avoid deadlocks.
     */
    Optional<AccountQueries.Deleted> run() throws SQLException {
        Accounts accounts = new Accounts(session);
        List<Long> ids = accounts.characterIds(account);
        List<Owner> characters = ids.stream().map(Owner::character).toList();
        List<String> locks = new ArrayList<>(List.of(account));
        characters.forEach(character -> Collections.addAll(locks, character.key(), burnKey(character)));
        OwnedRecords records = OwnedRecords.of(session, ids);
        records.rows().forEach(row -> locks.add(row.key()));
        characters.forEach(character -> locks.add(recordsKey(character)));
        session.lock(locks);
        if (!accounts.characterIds(account).equals(ids)
                || !OwnedRecords.of(session, ids).equals(records)) {
            return Optional.empty();
        }
        if (!characters.isEmpty()) {
            // One transaction for all characters, since the counts of scores must be locked in one order.
            commit(
                    recordsKey(characters.get(0)),
                    records.deletion(),
                    "the records of " + account + " cannot be deleted");
        }
        for (Owner character : characters) {
            burnInventory(character);
            session.update("DELETE FROM saves WHERE owner = ?", character.key());
            session.update("DELETE FROM characters WHERE id = ?", character.id());
            session.update(RECORD, character.key(), account, order.timeMs(), order.source(), order.reason());
        }
        accounts.dropIfUnused(account);
        List<Long> gone = session.list(
                "SELECT owner FROM deleted_characters WHERE account = ? ORDER BY time_ms, owner",
                row -> new Owner(row.getString(1)).id(),
                account);
        boolean banned = session.exists("SELECT 1 FROM bans WHERE account = ?", account);
        return Optional.of(new AccountQueries.Deleted(ids, gone, banned));
    }

    /** Uses a transaction, so that the ledger still explains every inventory. */
    private void burnInventory(Owner character) throws SQLException {
        Inventory held = ((Result.Opened) Batch.run(session, new Request.ReadInventory(character))).inventory();
        List<StoreTransaction.Step> steps = new ArrayList<>();
        held.stacks()
                .forEach(
                        stack -> steps.add(new StoreTransaction.OfStack(character, null, stack.name(), stack.count())));
        held.items().forEach(item -> steps.add(new StoreTransaction.OfItem(character, null, item.id())));
        commit(burnKey(character), steps, "the inventory of " + character.key() + " cannot be burnt");
    }

    private void commit(String key, List<StoreTransaction.Step> steps, String failure) throws SQLException {
        if (steps.isEmpty()) {
            return;
        }
        StoreTransaction burn = new StoreTransaction(key, order.timeMs(), "account deleted", order.timeMs(), steps);
        Result result = Batch.run(session, new Request.Transact(burn, null));
        if (!(result instanceof Result.Committed)) {
            throw new SQLException(failure + ": " + result);
        }
    }

    private static String recordsKey(Owner character) {
        return burnKey(character) + ":records";
    }

    /** No transaction key of a game or a rule has this prefix. */
    private static String burnKey(Owner character) {
        return "deletion:" + character.key();
    }
}
