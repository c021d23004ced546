package dev.plesio.server.sql;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.accounts.Accounts;
import dev.plesio.server.sql.dialect.SqlSession;
import dev.plesio.server.sql.inventory.InventoryCache;
import dev.plesio.server.sql.inventory.InventoryTable;
import dev.plesio.server.sql.inventory.Ledger;
import dev.plesio.server.sql.records.RecordTable;
import dev.plesio.server.sql.saves.FinalSaves;
import dev.plesio.server.sql.saves.SaveTable;
import dev.plesio.server.sql.world.NpcTable;
import dev.plesio.server.sql.world.WorldTables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs several requests in one database transaction. It locks every row that they name, reads those rows in a few
 * queries, applies the requests in order in memory, and writes the outcome. So a hundred saves or inventory
 * transactions cost as many round trips as one.
 */
public final class Batch {
    private static final String OWNERS = """
            SELECT wanted, version, deleted.owner IS NOT NULL FROM {keys}
            LEFT JOIN purses ON purses.owner = wanted
            LEFT JOIN deleted_characters AS deleted ON deleted.owner = wanted""";

    /** A result for each request, and the inventories that have changed. Both are valid only once the caller has committed. */
    record Outcome(List<Result> results, List<Result.Held> written) {}

    private final SqlSession session;
    private final Accounts accounts;
    private final SaveTable saves;
    private final InventoryTable inventories;
    private final Ledger ledger;
    private final RecordTable records;
    private final WorldTables world;
    private final NpcTable npcs;

    /** No request that was in flight for a deleted character may recreate it. */
    private final Set<Owner> deleted = new HashSet<>();

    /** Locks and reads the rows. */
    private Batch(SqlSession session, List<Request> requests, InventoryCache.Lookup cache) throws SQLException {
        this.session = session;
        accounts = new Accounts(session);
        world = new WorldTables(session);
        // For each owner, the oldest version of its inventory that a sender has. Most saves have the stored one.
        Map<String, Long> owners = new HashMap<>();
        Set<String> saved = new HashSet<>();
        Set<String> keys = new HashSet<>();
        List<String> locks = new ArrayList<>();
        Set<Owner> ofRecords = new HashSet<>();
        for (Request request : requests) {
            Request.Save save = saveIn(request);
            world.prepare(request, save);
            if (save != null) {
                saved.add(save.owner().key());
                owners.merge(save.owner().key(), save.inventoryVersion(), Math::min);
            }
            if (request instanceof Request.Identify identify) {
                locks.add(identify.account());
            } else if (request instanceof Request.ReadInventory read) {
                owners.put(read.owner().key(), 0L);
            } else if (request instanceof Request.Open open) {
                saved.add(open.owner().key());
                owners.put(open.owner().key(), 0L);
                if (open.login() != 0 && open.owner().isCharacter()) {
                    locks.addAll(accounts.accountOf(open.owner().id()));
                }
            } else if (request instanceof Request.Transact transact) {
                keys.add(transact.transaction().key());
                transact.transaction().owners().forEach(owner -> owners.put(owner.key(), 0L));
                RecordTable.addOwners(transact.transaction(), ofRecords);
            }
        }
        ofRecords.stream().filter(Owner::isRow).forEach(row -> owners.put(row.key(), 0L));
        ofRecords.forEach(owner -> locks.add(owner.key()));
        locks.addAll(owners.keySet());
        locks.addAll(keys);
        locks.addAll(world.locks());
        session.lock(locks);
        world.holders().forEach(npc -> owners.put(npc.key(), 0L));
        npcs = world.load();
        Map<Owner, Long> newerInventories = new HashMap<>();
        session.visitKeys(OWNERS, owners.keySet(), (key, row) -> {
            long version = row.getLong(2);
            if (version > owners.getOrDefault(key, 0L)) {
                newerInventories.put(new Owner(key), version);
            }
            if (row.getBoolean(3)) {
                deleted.add(new Owner(key));
            }
        });
        inventories = new InventoryTable(session, newerInventories, cache);
        saves = new SaveTable(session, saved);
        ledger = new Ledger(session, keys);
        records = new RecordTable(session, ofRecords, inventories::get);
    }

    /** Runs one request in the caller's transaction. The result is valid only once that has committed. */
    public static Result run(SqlSession session, Request request) throws SQLException {
        return run(session, List.of(request), InventoryCache.Lookup.NONE)
                .results
                .get(0);
    }

    static Outcome run(SqlSession session, List<Request> requests, InventoryCache.Lookup cache) throws SQLException {
        Batch batch = new Batch(session, requests, cache);
        List<Result> results = new ArrayList<>();
        for (Request request : requests) {
            results.add(batch.execute(request));
        }
        batch.saves.flush();
        List<Result.Held> written = batch.inventories.write();
        batch.ledger.write();
        batch.records.write();
        batch.npcs.write();
        session.flush();
        return new Outcome(results, written);
    }

    private static Request.@Nullable Save saveIn(Request request) {
        if (request instanceof Request.Transact transact) {
            return transact.save();
        } else if (request instanceof Request.FinalSave finalSave) {
            return finalSave.save();
        }
        return request instanceof Request.Save save ? save : null;
    }

    private Result execute(Request request) throws SQLException {
        Request.Save save = saveIn(request);
        if (request instanceof Request.Transact transact) {
            return withoutRecords(transact(transact.transaction(), save));
        } else if (save != null && deleted.contains(save.owner())) {
            // Dropped and not refused, because a player actor that is refused stops without removing its avatar.
            return new Result.Saved(null);
        } else if (request instanceof Request.FinalSave finalSave) {
            return saveFinal(finalSave);
        } else if (save != null) {
            return save(save);
        } else if (request instanceof Request.Open open) {
            return open(open);
        } else if (request instanceof Request.ReadArea read) {
            return world.readArea(read);
        } else if (request instanceof Request.ReadNpcs read) {
            return npcs.read(read, inventories::get);
        } else if (request instanceof Request.ReadPins) {
            return world.readPins();
        } else if (request instanceof Request.Identify identify) {
            return accounts.identify(identify);
        } else if (request instanceof Request.ListCharacters list) {
            return accounts.characters(list.account());
        }
        return new Result.Opened(
                null, inventories.get(((Request.ReadInventory) request).owner()), List.of(), List.of());
    }

    private Result open(Request.Open open) throws SQLException {
        Owner owner = open.owner();
        if (deleted.contains(owner)) {
            // It opens with no login, which ends its session.
            return new Result.Opened(null, Inventory.EMPTY, List.of(), List.of());
        }
        Result stale = saves.checkOpen(owner, open.epoch());
        if (stale != null) {
            return stale;
        }
        byte[] data = saves.open(owner, open.epoch());
        if (!owner.isCharacter()) {
            return new Result.Opened(data, inventories.get(owner), List.of(), List.of());
        }
        if (open.login() != 0) {
            accounts.beginLogin(owner.id(), open.login());
        }
        return new Result.Opened(data, inventories.get(owner), saves.groupsOf(owner.id()), accounts.logins(owner.id()));
    }

    private Result save(Request.Save save) throws SQLException {
        Result stale = saves.check(save);
        if (stale != null) {
            return stale;
        }
        put(save);
        Inventory inventory = inventories.get(save.owner());
        return new Result.Saved(inventory.version() > save.inventoryVersion() ? inventory : null);
    }

    private Result saveFinal(Request.FinalSave finalSave) throws SQLException {
        Request.Save save = finalSave.save();
        Result stale = finalSave.opened() ? saves.check(save) : checkUnopened(save, finalSave.login());
        if (stale == null) {
            byte[] unread = finalSave.opened() ? null : saves.open(save.owner(), save.epoch());
            put(unread == null ? save : FinalSaves.merged(save, unread));
        }
        return stale == null || saves.isWrittenSince(save) ? new Result.Saved(null) : stale;
    }

    private @Nullable Result checkUnopened(Request.Save save, long login) throws SQLException {
        // An earlier save in this batch may have ended the login.
        session.flush();
        boolean replaced =
                save.owner().isCharacter() && !accounts.isLogin(save.owner().id(), login);
        return replaced ? new Result.Stale(0) : saves.checkOpen(save.owner(), save.epoch());
    }

    private void put(Request.Save save) throws SQLException {
        if (!save.owner().isArea()) {
            saves.put(save);
        } else if (saves.put(save.withData(new byte[0]))) {
            for (Owner npc : world.apply(save)) {
                burnInventory(npc, save);
            }
        }
        if (save.endedLogin() != 0 && save.owner().isCharacter()) {
            accounts.endLogin(save.owner().id(), save.endedLogin());
        }
    }

    /** A rule has removed the NPC. What it held is burnt in the same commit, so that the ledger explains it. */
    private void burnInventory(Owner npc, Request.Save save) throws SQLException {
        Inventory held = inventories.get(npc);
        if (held.bytes() > 0) {
            StoreTransaction burning = new StoreTransaction(
                    "removal:" + npc.key() + "/" + held.version(),
                    0,
                    "the NPC was removed",
                    save.timeMs(),
                    List.of(new StoreTransaction.OfAll(npc, null)));
            Result burnt = ledger.apply(burning, List.of(new Result.Held(npc, held)), null, moved -> moved);
            ((Result.Committed) burnt).inventories().forEach(inventories::put);
        }
    }

    /** No actor follows the inventory of a record. */
    private static Result withoutRecords(Result result) {
        return result instanceof Result.Committed committed
                ? new Result.Committed(committed.inventories().stream()
                        .filter(held -> !held.owner().isRow())
                        .toList())
                : result;
    }

    private Result transact(StoreTransaction transaction, Request.@Nullable Save save) throws SQLException {
        List<Result.Held> before = new ArrayList<>();
        transaction.owners().forEach(owner -> before.add(new Result.Held(owner, inventories.get(owner))));
        // Before the epoch check: a caller that retries must learn the first outcome, even if it is stale by now.
        Result earlier = ledger.earlierResult(transaction, before);
        if (earlier != null) {
            return earlier;
        }
        for (int index = 0; index < transaction.steps().size(); index++) {
            StoreTransaction.Step step = transaction.steps().get(index);
            if (deleted.contains(step.from()) || deleted.contains(step.to())) {
                return new Result.Refused(index, Result.Shortfall.DELETED);
            }
        }
        if (save != null && deleted.contains(save.owner())) {
            return new Result.Refused(0, Result.Shortfall.DELETED);
        }
        Result stale = save == null ? null : saves.check(save);
        if (stale != null) {
            return stale;
        }
        Result result =
                ledger.apply(transaction, before, npcs.check(transaction), moved -> records.apply(transaction, moved));
        if (result instanceof Result.Committed committed) {
            committed.inventories().forEach(inventories::put);
            npcs.apply(transaction);
            if (save != null) {
                put(save);
            }
        }
        return result;
    }
}
