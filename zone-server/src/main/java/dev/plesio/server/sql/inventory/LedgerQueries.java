package dev.plesio.server.sql.inventory;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.accounts.AccountNames;
import dev.plesio.server.sql.accounts.Accounts;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Reads a page of the ledger for one holder or item: its latest transactions with an id below {@code before}. */
public record LedgerQueries(SqlSession session, long before, int limit) {
    private static final String IS_KNOWN =
            "SELECT 1 FROM purses WHERE owner = ? UNION ALL SELECT 1 FROM saves WHERE owner = ?";

    /** The subject is as an operator names it. */
    public LedgerHistory read(String subject) throws SQLException {
        int colon = subject.indexOf(':');
        String name = subject.substring(colon + 1);
        return switch (subject.substring(0, colon + 1).toLowerCase(Locale.ROOT)) {
            case "character:" -> of(known(Owner.character(id(subject, name))));
            case "group:" -> of(known(Owner.group(name)));
            case "npc:" -> of(known(new Owner("npc:" + name)));
            case "row:" -> of(known(new Owner("row:" + name)));
            case "account:" -> of(onlyCharacter(subject, "token:" + name));
            case "guest:" -> of(onlyCharacter(subject, "guest:" + name));
            case "item:" -> ofItem(id(subject, name));
            default ->
                throw new StoreException(
                        "'" + subject
                                + "' is none of character:ID, account:NAME, guest:NAME, group:KIND/NAME, npc:MAP/ID and item:ID");
        };
    }

    public LedgerHistory of(Owner owner) throws SQLException {
        return history(owner.key(), HolderIndex.sources(session), owner.key());
    }

    private LedgerHistory ofItem(long id) throws SQLException {
        if (!session.exists("SELECT 1 FROM ledger WHERE item = ? LIMIT 1", id)) {
            throw unknown("item:" + id);
        }
        return history("item:" + id, List.of("ledger WHERE item = ?"), id);
    }

    /** Each source is a part of a query for transactions, which takes the one value. */
    private LedgerHistory history(String holder, List<String> sources, Object value) throws SQLException {
        SortedMap<String, Long> stacks = new TreeMap<>();
        session.visit(
                "SELECT name, count FROM stacks WHERE owner = ?",
                row -> stacks.put(row.getString(1), row.getLong(2)),
                holder);
        List<LedgerHistory.Item> items = session.list(
                "SELECT id, type FROM items WHERE owner = ? ORDER BY id",
                row -> new LedgerHistory.Item(row.getLong(1), row.getString(2)),
                holder);
        SortedSet<Long> ids = new TreeSet<>();
        for (String source : sources) {
            String select = "SELECT DISTINCT deal FROM " + source + " AND deal < ? ORDER BY deal DESC LIMIT ?";
            ids.addAll(session.numbers(select, value, before, limit + 1));
        }
        List<LedgerHistory.Transaction> transactions = new ArrayList<>();
        for (long id : ids.stream().skip(Math.max(0, ids.size() - limit)).toList()) {
            List<LedgerHistory.Step> steps = session.list(
                    "SELECT giver, taker, name, count, item FROM ledger WHERE deal = ? ORDER BY step",
                    LedgerQueries::step,
                    id);
            transactions.addAll(session.list(
                    "SELECT time_ms, reason, key FROM deals WHERE id = ?",
                    row -> new LedgerHistory.Transaction(
                            id, Instant.ofEpochMilli(row.getLong(1)), row.getString(2), row.getString(3), steps),
                    id));
        }
        return new LedgerHistory(holder, stacks, items, transactions, ids.size() > limit);
    }

    private Owner known(Owner owner) throws SQLException {
        if (!session.exists(IS_KNOWN, owner.key(), owner.key())
                && !(owner.isCharacter() && new Accounts(session).hasCharacter(owner.id()))) {
            throw unknown(owner.key());
        }
        return owner;
    }

    private Owner onlyCharacter(String subject, String account) throws SQLException {
        String stored = AccountNames.scanFor(session, account).orElse(account);
        List<Long> characters = new Accounts(session).characterIds(stored);
        if (characters.isEmpty()) {
            throw unknown(subject);
        }
        if (characters.size() > 1) {
            List<String> choices = session.texts(
                    "SELECT 'character:' || id || ' (' || name || ')' FROM characters WHERE account = ? ORDER BY ordinal",
                    stored);
            throw new StoreException(subject + " has several characters. Name one: " + String.join(", ", choices));
        }
        return Owner.character(characters.get(0));
    }

    private static LedgerHistory.Step step(ResultSet row) throws SQLException {
        return new LedgerHistory.Step(
                row.getString(1), row.getString(2), row.getString(3), row.getLong(4), SqlSession.longOrNull(row, 5));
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
