package dev.plesio.server.sql;

import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Owner;
import dev.plesio.server.store.Purse;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Deletes one account with its characters, in one database transaction. */
final class AccountDeletion {
    private final Session session;
    private final String account;
    private final Directory.DeletionOrder order;

    /** The account is as the tables have it. */
    AccountDeletion(Session session, String account, Directory.DeletionOrder order) {
        this.session = session;
        this.account = account;
        this.order = order;
    }

    /**
     * Empty, with nothing changed, if the account has gained or lost a character meanwhile. All locks are taken at once so
     * that none can deadlock, so it must then be tried in a new transaction.
     */
    Optional<Directory.Deleted> run() throws SQLException {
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
            burnValuables(Owner.character(id));
            delete(id);
        }
        new Accounts(session).dropIfUnused(account);
        List<Long> gone = session.list(
                "SELECT owner FROM deleted_characters WHERE account = ? ORDER BY time_ms, owner",
                row -> Long.parseLong(Owners.parse(row.getString(1)).name()),
                account);
        boolean banned = !session.numbers("SELECT 1 FROM bans WHERE account = ?", account)
                .isEmpty();
        return Optional.of(new Directory.Deleted(characters, gone, banned));
    }

    private List<Long> characters() throws SQLException {
        return session.numbers("SELECT id FROM characters WHERE account = ? ORDER BY ordinal", account);
    }

    /** By a deal, so that the ledger still explains all that is held. */
    private void burnValuables(Owner character) throws SQLException {
        Purse purse = new Purses(session, List.of(character)).get(character);
        List<Deal.Step> steps = new ArrayList<>();
        purse.stacks().forEach(stack -> steps.add(new Deal.OfStack(character, null, stack.name(), stack.count())));
        purse.items().forEach(item -> steps.add(new Deal.OfItem(character, null, item.id())));
        if (steps.isEmpty()) {
            return;
        }
        Deal burn = new Deal(burnKey(character), order.timeMs(), "account deleted", order.timeMs(), steps);
        Result result =
                Batch.run(session, List.of(new Request.Transact(burn, null))).get(0);
        if (!(result instanceof Result.Committed)) {
            throw new SQLException("the valuables of " + Owners.key(character) + " cannot be burnt: " + result);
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

    /** No key of a game or a rule starts so. */
    private static String burnKey(Owner character) {
        return "deletion:" + Owners.key(character);
    }
}
