package dev.plesio.server.sql;

import static dev.plesio.server.sql.Owners.id;
import static dev.plesio.server.sql.Owners.isCharacter;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.accounts.AccountNames;
import dev.plesio.server.sql.accounts.Accounts;
import dev.plesio.server.sql.accounts.DeletedCharacters;
import dev.plesio.server.sql.dialect.SqlSession;
import dev.plesio.server.sql.inventory.InventoryCache;
import dev.plesio.server.sql.inventory.InventoryTable;
import dev.plesio.server.sql.inventory.Ledger;
import dev.plesio.server.sql.inventory.RefusalTable;
import dev.plesio.server.sql.inventory.TransactionTrial;
import dev.plesio.server.sql.saves.FinalSaves;
import dev.plesio.server.sql.saves.SaveTable;
import dev.plesio.server.sql.saves.SnapshotTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Runs several requests in one database transaction. It locks every row that they name, reads those rows in a few
 * queries, applies the requests in order in memory, and writes the outcome. So a hundred saves or inventory
 * transactions cost as many round trips as one.
 */
public final class Batch {
    private final SqlSession session;
    private final Accounts accounts;
    private final SaveTable saveTable;
    private final InventoryTable inventoryTable;
    private final Ledger ledger;
    private final RefusalTable refusalTable;
    private final DeletedCharacters deleted;

    /** The saves, inventories, transaction keys and accounts that a batch's requests name. */
    private static final class Scope {
        final Set<Owner> saves = new HashSet<>();
        final Set<Owner> inventories = new HashSet<>();
        final Set<Owner> owners = new HashSet<>();
        final Set<String> keys = new HashSet<>();
        final Set<String> accounts = new HashSet<>();

        void add(Request request, Accounts known) throws SQLException {
            if (request instanceof Request.Identify identify) {
                accounts.add(identify.account());
            } else if (request instanceof Request.ReadInventory read) {
                inventories.add(read.owner());
            } else if (request instanceof Request.Open open) {
                saves.add(open.owner());
                inventories.add(open.owner());
                if (open.login() != 0 && isCharacter(open.owner())) {
                    accounts.addAll(known.accountOf(id(open.owner())));
                }
            } else if (request instanceof Request.Save save) {
                saves.add(save.owner());
            } else if (request instanceof Request.FinalSave finalSave) {
                saves.add(finalSave.save().owner());
            } else if (request instanceof Request.Transact transact) {
                keys.add(transact.transaction().key());
                inventories.addAll(Owners.of(transact.transaction()));
                if (transact.save() != null) {
                    saves.add(transact.save().owner());
                }
            }
        }

        List<String> locks() {
            List<String> names = new ArrayList<>(keys);
            names.addAll(accounts);
            names.addAll(Owners.keys(owners));
            return names;
        }
    }

    private Batch(SqlSession session, List<Request> requests, InventoryCache.Lookup cache) throws SQLException {
        this.session = session;
        accounts = new Accounts(session);
        Scope scope = new Scope();
        for (Request request : requests) {
            scope.add(request, accounts);
        }
        scope.owners.addAll(scope.saves);
        scope.owners.addAll(scope.inventories);
        session.lock(scope.locks());
        deleted = new DeletedCharacters(session, scope.owners);
        saveTable = new SaveTable(session, scope.saves);
        ledger = new Ledger(session, scope.keys);
        refusalTable = new RefusalTable(session, scope.keys);
        inventoryTable = new InventoryTable(session, scope.owners, cache);
        inventoryTable.load(scope.inventories);
    }

    /** A result for each request, and the inventories that have changed. Both are valid only once the caller has committed. */
    record Outcome(List<Result> results, List<Result.Held> written) {}

    /** Returns a result for each request. The results are valid only once the caller has committed. */
    public static List<Result> run(SqlSession session, List<Request> requests) throws SQLException {
        return run(session, requests, InventoryCache.Lookup.NONE).results;
    }

    static Outcome run(SqlSession session, List<Request> requests, InventoryCache.Lookup cache) throws SQLException {
        Batch batch = new Batch(session, requests, cache);
        List<Result> results = new ArrayList<>();
        for (Request request : requests) {
            results.add(batch.execute(request));
        }
        batch.saveTable.flush();
        List<Result.Held> written = batch.inventoryTable.write();
        batch.ledger.write();
        batch.refusalTable.write();
        session.flush();
        return new Outcome(results, written);
    }

    private Result execute(Request request) throws SQLException {
        Result ofDeleted = deleted.answer(request);
        if (ofDeleted != null) {
            return ofDeleted;
        } else if (request instanceof Request.Identify identify) {
            return accounts.identify(identify);
        } else if (request instanceof Request.FindAccount find) {
            return new Result.Account(AccountNames.find(session, find.account()).orElse(null));
        } else if (request instanceof Request.ListCharacters list) {
            return accounts.characters(list.account());
        } else if (request instanceof Request.ReadInventory read) {
            return new Result.Opened(null, inventoryTable.get(read.owner()), List.of(), List.of());
        } else if (request instanceof Request.Open open) {
            return open(open);
        } else if (request instanceof Request.Save save) {
            return save(save);
        } else if (request instanceof Request.FinalSave finalSave) {
            return saveFinal(finalSave);
        } else if (request instanceof Request.PutSnapshot put) {
            return SnapshotTable.put(session, put);
        } else if (request instanceof Request.TakeSnapshot take) {
            return SnapshotTable.take(session, take);
        }
        return transact((Request.Transact) request);
    }

    private Result open(Request.Open open) throws SQLException {
        Owner owner = open.owner();
        Result stale = saveTable.open(owner, open.epoch());
        if (stale != null) {
            return stale;
        }
        if (!isCharacter(owner)) {
            return new Result.Opened(saveTable.data(owner), inventoryTable.get(owner), List.of(), List.of());
        }
        long id = id(owner);
        if (open.login() != 0) {
            accounts.beginLogin(id, open.login());
        }
        return new Result.Opened(
                saveTable.data(owner), inventoryTable.get(owner), saveTable.groupsOf(id), accounts.logins(id));
    }

    private Result save(Request.Save save) throws SQLException {
        Result stale = saveTable.check(save);
        if (stale != null) {
            return stale;
        }
        put(save);
        return new Result.Saved(
                inventoryTable.version(save.owner()) > save.inventoryVersion()
                        ? inventoryTable.get(save.owner())
                        : null);
    }

    private Result saveFinal(Request.FinalSave finalSave) throws SQLException {
        Request.Save save = finalSave.save();
        Owner owner = save.owner();
        if (!finalSave.opened() && isCharacter(owner) && !isLogin(id(owner), finalSave.login())) {
            return saveTable.isWrittenSince(save) ? new Result.Saved(null) : new Result.Stale(0);
        }
        Result stale = finalSave.opened() ? saveTable.check(save) : saveTable.open(owner, save.epoch());
        if (stale == null) {
            put(finalSave.opened() ? save : FinalSaves.merged(save, saveTable.data(owner)));
        }
        return stale == null || saveTable.isWrittenSince(save) ? new Result.Saved(null) : stale;
    }

    private boolean isLogin(long character, long login) throws SQLException {
        saveTable.flush();
        return session.exists("SELECT 1 FROM characters WHERE id = ? AND login = ?", character, login);
    }

    private void put(Request.Save save) throws SQLException {
        saveTable.put(save);
        if (save.endedLogin() != 0 && isCharacter(save.owner())) {
            accounts.endLogin(id(save.owner()), save.endedLogin());
        }
    }

    private Result transact(Request.Transact transact) throws SQLException {
        StoreTransaction transaction = transact.transaction();
        Request.Save save = transact.save();
        List<Result.Held> before = new ArrayList<>();
        for (Owner owner : Owners.of(transaction)) {
            before.add(new Result.Held(owner, inventoryTable.get(owner)));
        }
        // Before the epoch check: a caller that retries must learn the first outcome, even if it is stale by now.
        Result.Refused earlier = refusalTable.of(transaction);
        if (earlier != null) {
            return earlier;
        }
        Long attempt = ledger.attempt(transaction.key());
        if (attempt != null) {
            return attempt == transaction.attempt() ? new Result.Committed(List.copyOf(before)) : new Result.Repeated();
        }
        Result.Refused ofDeleted = deleted.refusal(transact);
        if (ofDeleted != null) {
            return ofDeleted;
        }
        Result stale = save == null ? null : saveTable.check(save);
        if (stale != null) {
            return stale;
        }
        int newItems = 0;
        for (StoreTransaction.Step step : transaction.steps()) {
            newItems += step instanceof StoreTransaction.NewItem ? 1 : 0;
        }
        TransactionTrial trial =
                new TransactionTrial(before, newItems == 0 ? List.of() : session.nextIds("item_ids", newItems));
        Result result = trial.take(transaction.steps());
        if (result instanceof Result.Committed committed) {
            committed.inventories().forEach(held -> inventoryTable.put(held.owner(), held.inventory()));
            ledger.add(transaction, trial.lines());
            if (save != null) {
                put(save);
            }
        } else if (result instanceof Result.Refused refused) {
            refusalTable.add(transaction, refused);
        }
        return result;
    }
}
