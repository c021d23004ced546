package dev.plesio.server.sql.inventory;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.sql.Owners;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.accounts.AccountNames;
import dev.plesio.server.sql.accounts.Accounts;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Reads the ledger for one holder or item, as an operator names it. */
public final class LedgerQueries {

    private static final String OF_ITEM = "ledger WHERE item = ?";

    private final SqlSession session;

    public LedgerQueries(SqlSession session) {
        this.session = session;
    }

    /** Returns the latest transactions with an id below {@code before}. */
    public LedgerHistory read(String subject, long before, int limit) throws SQLException, StoreException {
        int colon = subject.indexOf(':');
        String name = subject.substring(colon + 1);
        return switch (subject.substring(0, colon + 1).toLowerCase(Locale.ROOT)) {
            case "character:" -> ofHolder(Owner.character(id(subject, name)), before, limit);
            case "group:" -> ofHolder(new Owner(Owner.Type.GROUP, name), before, limit);
            case "account:" -> ofHolder(onlyCharacter(subject, "token:" + name), before, limit);
            case "guest:" -> ofHolder(onlyCharacter(subject, "guest:" + name), before, limit);
            case "item:" -> ofItem(id(subject, name), before, limit);
            default ->
                throw new StoreException("'" + subject
                        + "' is none of character:ID, account:NAME, guest:NAME, group:KIND/NAME and item:ID");
        };
    }

    private LedgerHistory ofHolder(Owner owner, long before, int limit) throws SQLException, StoreException {
        if (!isKnown(owner)) {
            throw unknown(Owners.key(owner));
        }
        return ofKnown(owner, before, limit);
    }

    public LedgerHistory ofKnown(Owner owner, long before, int limit) throws SQLException {
        String key = Owners.key(owner);
        SortedMap<String, Long> stacks = new TreeMap<>();
        session.visit(
                "SELECT name, count FROM stacks WHERE owner = ?",
                row -> stacks.put(row.getString(1), row.getLong(2)),
                key);
        SortedMap<Long, String> items = new TreeMap<>();
        session.visit(
                "SELECT id, type FROM items WHERE owner = ?", row -> items.put(row.getLong(1), row.getString(2)), key);
        SortedSet<Long> transactions = new TreeSet<>();
        for (String source : HolderIndex.sources(session)) {
            transactions.addAll(lastTransactions(source, key, before, limit + 1));
        }
        return new LedgerHistory(key, stacks, items, last(transactions, limit), transactions.size() > limit);
    }

    private LedgerHistory ofItem(long id, long before, int limit) throws SQLException, StoreException {
        if (lastTransactions(OF_ITEM, id, Long.MAX_VALUE, 1).isEmpty()) {
            throw unknown("item:" + id);
        }
        SortedSet<Long> transactions = lastTransactions(OF_ITEM, id, before, limit + 1);
        return new LedgerHistory(
                "item:" + id, new TreeMap<>(), new TreeMap<>(), last(transactions, limit), transactions.size() > limit);
    }

    private boolean isKnown(Owner owner) throws SQLException {
        return session.exists("SELECT 1 FROM purses WHERE owner = ?", Owners.key(owner))
                || session.exists("SELECT 1 FROM saves WHERE owner = ?", Owners.key(owner))
                || (Owners.isCharacter(owner) && new Accounts(session).hasCharacter(Owners.id(owner)));
    }

    private Owner onlyCharacter(String subject, String account) throws SQLException, StoreException {
        List<Owner> characters = new ArrayList<>();
        List<String> choices = new ArrayList<>();
        session.visit(
                "SELECT id, name FROM characters WHERE account = ? ORDER BY ordinal",
                row -> {
                    characters.add(Owner.character(row.getLong(1)));
                    choices.add("character:" + row.getLong(1) + " (" + row.getString(2) + ")");
                },
                AccountNames.scanFor(session, account).orElse(account));
        if (characters.isEmpty()) {
            throw unknown(subject);
        }
        if (characters.size() > 1) {
            throw new StoreException(subject + " has several characters. Name one: " + String.join(", ", choices));
        }
        return characters.get(0);
    }

    private SortedSet<Long> lastTransactions(String source, Object value, long before, int count) throws SQLException {
        return new TreeSet<>(session.numbers(
                "SELECT DISTINCT deal FROM " + source + " AND deal < ? ORDER BY deal DESC LIMIT ?",
                value,
                before,
                count));
    }

    private List<LedgerHistory.Transaction> last(SortedSet<Long> ids, int limit) throws SQLException {
        List<LedgerHistory.Transaction> transactions = new ArrayList<>();
        for (long id : ids.stream().skip(Math.max(0, ids.size() - limit)).toList()) {
            List<LedgerHistory.Step> steps = session.list(
                    "SELECT giver, taker, name, count, item FROM ledger WHERE deal = ? ORDER BY step",
                    row -> new LedgerHistory.Step(
                            row.getString(1),
                            row.getString(2),
                            row.getString(3),
                            row.getLong(4),
                            row.getObject(5) == null ? null : row.getLong(5)),
                    id);
            transactions.addAll(session.list(
                    "SELECT time_ms, reason, key FROM deals WHERE id = ?",
                    row -> new LedgerHistory.Transaction(
                            id, Instant.ofEpochMilli(row.getLong(1)), row.getString(2), row.getString(3), steps),
                    id));
        }
        return transactions;
    }

    private static long id(String subject, String digits) throws StoreException {
        try {
            return Long.parseLong(digits);
        } catch (NumberFormatException e) {
            throw new StoreException("'" + subject + "' needs an id after the colon, which is a number", e);
        }
    }

    private static StoreException unknown(String subject) {
        return new StoreException("the store knows no " + subject);
    }
}
