package dev.plesio.server.sql;

import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Owner;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Requests that share one database transaction. It locks all that they name, reads that in a few queries, carries them
 * out in order in memory, and writes the outcome. So a hundred deals or saves cost as many round trips as one.
 */
final class Batch {
    private final Session session;
    private final Accounts accounts;
    private final Saves saves;
    private final Purses purses;
    private final Ledger ledger;
    private final Refusals refusals;
    private final DeletedCharacters deleted;

    /** What a batch's requests name. */
    private static final class Scope {
        final Set<Owner> saves = new HashSet<>();
        final Set<Owner> purses = new HashSet<>();
        final Set<String> keys = new HashSet<>();
        final Set<String> accounts = new HashSet<>();

        void add(Request request, Accounts known) throws SQLException {
            if (request instanceof Request.Identify identify) {
                accounts.add(identify.account());
            } else if (request instanceof Request.Look look) {
                purses.add(look.owner());
            } else if (request instanceof Request.Open open) {
                saves.add(open.owner());
                purses.add(open.owner());
                if (open.login() != 0 && isCharacter(open.owner())) {
                    accounts.addAll(known.accountOf(id(open.owner())));
                }
            } else if (request instanceof Request.Save save) {
                saves.add(save.owner());
            } else if (request instanceof Request.FinalSave last) {
                saves.add(last.save().owner());
            } else if (request instanceof Request.Transact transact) {
                keys.add(transact.deal().key());
                purses.addAll(Owners.of(transact.deal()));
                if (transact.save() != null) {
                    saves.add(transact.save().owner());
                }
            }
        }

        Set<Owner> owners() {
            Set<Owner> owners = new HashSet<>(saves);
            owners.addAll(purses);
            return owners;
        }

        List<String> locks() {
            List<String> names = new ArrayList<>(keys);
            names.addAll(accounts);
            owners().forEach(owner -> names.add(Owners.key(owner)));
            return names;
        }
    }

    private Batch(Session session, List<Request> requests) throws SQLException {
        this.session = session;
        accounts = new Accounts(session);
        Scope scope = new Scope();
        for (Request request : requests) {
            scope.add(request, accounts);
        }
        session.lock(scope.locks());
        deleted = new DeletedCharacters(session, scope.owners());
        saves = new Saves(session, scope.saves);
        ledger = new Ledger(session, scope.keys);
        refusals = new Refusals(session, scope.keys);
        purses = new Purses(session, scope.owners());
        purses.load(scope.purses);
    }

    /** Gives a result for each request. They hold once the caller has committed. */
    static List<Result> run(Session session, List<Request> requests) throws SQLException {
        Batch batch = new Batch(session, requests);
        List<Result> results = new ArrayList<>();
        for (Request request : requests) {
            results.add(batch.carryOut(request));
        }
        batch.saves.flush();
        batch.purses.write();
        batch.ledger.write();
        batch.refusals.write();
        session.flush();
        return results;
    }

    private Result carryOut(Request request) throws SQLException {
        Result ofDeleted = deleted.answer(request);
        if (ofDeleted != null) {
            return ofDeleted;
        } else if (request instanceof Request.Identify identify) {
            return accounts.identify(identify);
        } else if (request instanceof Request.FindAccount find) {
            return new Result.Account(AccountNames.find(session, find.account()).orElse(null));
        } else if (request instanceof Request.ListCharacters list) {
            return accounts.characters(list.account());
        } else if (request instanceof Request.Look look) {
            return new Result.Opened(null, purses.get(look.owner()), List.of(), List.of());
        } else if (request instanceof Request.Open open) {
            return open(open);
        } else if (request instanceof Request.Save save) {
            return save(save);
        } else if (request instanceof Request.FinalSave last) {
            return saveLast(last);
        } else if (request instanceof Request.Deposit deposit) {
            return Cloakroom.deposit(session, deposit);
        } else if (request instanceof Request.Collect collect) {
            return Cloakroom.collect(session, collect);
        }
        return transact((Request.Transact) request);
    }

    private Result open(Request.Open open) throws SQLException {
        Owner owner = open.owner();
        Result stale = saves.open(owner, open.epoch());
        if (stale != null) {
            return stale;
        }
        if (!isCharacter(owner)) {
            return new Result.Opened(saves.data(owner), purses.get(owner), List.of(), List.of());
        }
        long id = id(owner);
        if (open.login() != 0) {
            accounts.beginLogin(id, open.login());
        }
        return new Result.Opened(saves.data(owner), purses.get(owner), saves.groupsOf(id), accounts.logins(id));
    }

    private Result save(Request.Save save) throws SQLException {
        Result stale = saves.check(save);
        if (stale != null) {
            return stale;
        }
        put(save);
        return new Result.Saved(purses.version(save.owner()) > save.purseVersion() ? purses.get(save.owner()) : null);
    }

    private Result saveLast(Request.FinalSave last) throws SQLException {
        Request.Save save = last.save();
        Owner owner = save.owner();
        if (!last.opened() && isCharacter(owner) && !isLogin(id(owner), last.login())) {
            return saves.isWrittenSince(save) ? new Result.Saved(null) : new Result.Stale(0);
        }
        Result stale = last.opened() ? saves.check(save) : saves.open(owner, save.epoch());
        if (stale == null) {
            put(last.opened() ? save : FinalSaves.merged(save, saves.data(owner)));
        }
        return stale == null || saves.isWrittenSince(save) ? new Result.Saved(null) : stale;
    }

    private boolean isLogin(long character, long login) throws SQLException {
        saves.flush();
        return !session.numbers("SELECT 1 FROM characters WHERE id = ? AND login = ?", character, login)
                .isEmpty();
    }

    private void put(Request.Save save) throws SQLException {
        saves.put(save);
        if (save.ends() != 0 && isCharacter(save.owner())) {
            accounts.endLogin(id(save.owner()), save.ends());
        }
    }

    private Result transact(Request.Transact transact) throws SQLException {
        Deal deal = transact.deal();
        Request.Save save = transact.save();
        List<Result.Held> before = new ArrayList<>();
        for (Owner owner : Owners.of(deal)) {
            before.add(new Result.Held(owner, purses.get(owner)));
        }
        // Before the epoch: who asks again must learn what became of the deal, whatever has happened since.
        Result.Refused earlier = refusals.of(deal);
        if (earlier != null) {
            return earlier;
        }
        Long attempt = ledger.attempt(deal.key());
        if (attempt != null) {
            return attempt == deal.attempt() ? new Result.Committed(List.copyOf(before)) : new Result.Repeated();
        }
        Result.Refused gone = deleted.refusal(transact);
        if (gone != null) {
            return gone;
        }
        Result stale = save == null ? null : saves.check(save);
        if (stale != null) {
            return stale;
        }
        int newItems = (int)
                deal.steps().stream().filter(Deal.NewItem.class::isInstance).count();
        Draft draft = new Draft(before, newItems == 0 ? List.of() : session.draw("item_ids", newItems));
        Result result = draft.take(deal.steps());
        if (result instanceof Result.Committed committed) {
            committed.purses().forEach(held -> purses.put(held.owner(), held.purse()));
            ledger.add(deal, draft.lines());
            if (save != null) {
                put(save);
            }
        } else if (result instanceof Result.Refused refused) {
            refusals.add(deal, refused);
        }
        return result;
    }

    private static boolean isCharacter(Owner owner) {
        return owner.type() == Owner.Type.CHARACTER;
    }

    private static long id(Owner character) {
        return Long.parseLong(character.name());
    }
}
