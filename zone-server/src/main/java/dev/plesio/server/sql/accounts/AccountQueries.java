package dev.plesio.server.sql.accounts;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.dialect.SqlSession;
import dev.plesio.server.sql.inventory.LedgerHistory;
import dev.plesio.server.sql.inventory.LedgerQueries;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The admin port's queries and changes of characters, accounts and bans. An account is named {@code account:SUBJECT} or
 * {@code guest:NAME}, in any Unicode spelling unless a method says otherwise. Each call blocks, and uses an index.
 * Thread-safe.
 */
public record AccountQueries(Database database) {
    private static final String CHARACTERS = """
            SELECT id, name, characters.account, created_ms, reason
            FROM characters LEFT JOIN bans ON bans.account = characters.account\s""";

    private static final String BY_ID = "WHERE id = ?";
    private static final String BY_ACCOUNT = "WHERE characters.account = ? ORDER BY name LIMIT ?";
    private static final String BY_NAME = "WHERE lower(name) >= ? AND lower(name) < ? ORDER BY lower(name), id LIMIT ?";
    private static final String BY_TERM =
            "JOIN search_terms ON id = character_id WHERE term >= ? AND term < ? ORDER BY term, character_id LIMIT ?";
    private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

    /** One character. {@code ban} is the reason of its account's ban, if it has one. */
    public record Listing(
            long id,
            String name,
            String account,
            long createdMs,
            @Nullable String ban) {}

    public record Ban(String account, String reason, long timeMs) {}

    /** The source is the caller's IP address. */
    public record DeletionOrder(String account, String reason, String source, long timeMs) {}

    /**
     * An account's deleted characters.
     *
     * @param now those that this request has deleted
     * @param ever those that this or any earlier request has deleted
     * @param banned whether the account has a ban, which stays
     */
    public record Deleted(List<Long> now, List<Long> ever, boolean banned) {}

    /** The audit entry of one deleted character, whose id is in decimal. */
    public record Deletion(String character, String account, long timeMs, String source, String reason) {}

    public Optional<Listing> character(long id) throws StoreException {
        return characters(List.of(id)).stream().findFirst();
    }

    /** The characters with these ids, leaving out any that do not exist. */
    public List<Listing> characters(List<Long> ids) throws StoreException {
        if (ids.isEmpty()) {
            return List.of();
        }
        return database.quickRead(session -> {
            List<Listing> found = new ArrayList<>();
            for (long id : ids) {
                found.addAll(listings(session, BY_ID, id));
            }
            return found;
        });
    }

    /** An account's characters, sorted by name. The account's spelling must be exact. */
    public List<Listing> charactersOf(String account, int limit) throws StoreException {
        return database.quickRead(session -> listings(session, BY_ACCOUNT, stored(account), limit));
    }

    /** Whether a login has begun and not ended. That stays true after a crash has cut the login off. */
    public boolean hasLogin(long character) throws StoreException {
        return database.quickRead(
                session -> session.exists("SELECT 1 FROM characters WHERE id = ? AND login <> 0", character));
    }

    /**
     * Finds characters by id, then by account, then by the start of their name, then by a
     * {@linkplain SearchTerms search term}. The terms are skipped if the text is a whole account.
     */
    public List<Listing> search(String text, int limit) throws StoreException {
        return database.quickRead(session -> {
            List<Listing> found = new ArrayList<>();
            if (text.matches("[0-9]{1,19}")) {
                found.addAll(listings(session, BY_ID, Long.parseUnsignedLong(text)));
            }
            List<String> accounts = AccountNames.spellings(session, stored(text));
            for (String account : accounts) {
                found.addAll(listings(session, BY_ACCOUNT, account, limit));
            }
            // Both databases' lower() changes only ASCII letters, given the column's collation.
            String start = Pattern.compile("[A-Z]+")
                    .matcher(text)
                    .replaceAll(upper -> upper.group().toLowerCase(Locale.ROOT));
            found.addAll(listings(session, BY_NAME, start, start + LAST_CHARACTER, limit));
            if (accounts.isEmpty()) {
                found.addAll(byTerm(session, text, limit));
            }
            return found.stream().distinct().limit(limit).toList();
        });
    }

    /** Returns the latest transactions with an id below {@code before}. */
    public LedgerHistory history(long character, long before, int limit) throws StoreException {
        return database.quickRead(session -> new LedgerQueries(session, before, limit).of(Owner.character(character)));
    }

    /**
     * Bans an account, so that no later login succeeds. Returns its logged-in characters, or empty if there is no such
     * account.
     */
    public Optional<List<Long>> ban(Ban ban) throws StoreException {
        return database.write(session -> {
            String account = findAndLock(session, ban.account);
            if (!session.exists("SELECT 1 FROM accounts WHERE name = ?", account)) {
                return Optional.empty();
            }
            session.update("""
                    INSERT INTO bans (account, reason, time_ms) VALUES (?, ?, ?)
                    ON CONFLICT (account) DO UPDATE SET reason = excluded.reason""", account, ban.reason, ban.timeMs);
            return Optional.of(session.numbers("SELECT id FROM characters WHERE account = ? AND login <> 0", account));
        });
    }

    /** Returns whether it was banned. */
    public boolean unban(String account) throws StoreException {
        return database.write(session -> {
            String found = findAndLock(session, account);
            boolean lifted = session.update("DELETE FROM bans WHERE account = ?", found) > 0;
            new Accounts(session).dropIfUnused(found);
            return lifted;
        });
    }

    /** The account as it is spelt in the store. */
    public Optional<String> find(String account) throws StoreException {
        return database.quickRead(session -> AccountNames.find(session, stored(account)))
                .map(AccountQueries::shown);
    }

    /**
     * Deletes an account's characters and saves, and burns their inventories. No request that is in flight for them is
     * written afterwards. The spelling must be exact, or a repeated request could delete a second account.
     */
    public Deleted delete(DeletionOrder order) throws StoreException {
        Optional<Deleted> outcome;
        do {
            outcome = database.write(session -> new AccountDeletion(session, stored(order.account), order).run());
        } while (outcome.isEmpty());
        return outcome.get();
    }

    /** The newest deletions of one account, in its exact spelling, or of all accounts if it is empty. */
    public List<Deletion> deletions(String account, int limit) throws StoreException {
        String select = "SELECT owner, account, time_ms, source, reason FROM deleted_characters ";
        String newest = "ORDER BY time_ms DESC, owner DESC LIMIT ?";
        return database.quickRead(session -> account.isEmpty()
                ? session.list(select + newest, AccountQueries::deletion, limit)
                : session.list(
                        select + "WHERE account = ? " + newest, AccountQueries::deletion, stored(account), limit));
    }

    /** A page of bans in order of account, after this one. The empty text gives the first page. */
    public List<Ban> bans(String after, int limit) throws StoreException {
        return database.quickRead(session -> session.list(
                "SELECT account, reason, time_ms FROM bans WHERE account > ? ORDER BY account LIMIT ?",
                row -> new Ban(shown(row.getString(1)), row.getString(2), row.getLong(3)),
                stored(after),
                limit));
    }

    /** Returns the account as it is spelt in the tables, or as it would be if it is unknown. */
    private static String findAndLock(SqlSession session, String account) throws SQLException {
        String found = AccountNames.find(session, stored(account)).orElse(stored(account));
        session.lock(List.of(found));
        return found;
    }

    private static List<Listing> listings(SqlSession session, String condition, Object... values) throws SQLException {
        return session.list(
                CHARACTERS + condition,
                row -> new Listing(
                        row.getLong(1), row.getString(2), shown(row.getString(3)), row.getLong(4), row.getString(5)),
                values);
    }

    /**
     * A character appears once for each matching term. A prefix such as {@code guest:} keeps to that kind of account.
     */
    private static List<Listing> byTerm(SqlSession session, String text, int limit) throws SQLException {
        String kind = text.matches("(?s)(guest|account):.*") ? text.substring(0, text.indexOf(':') + 1) : "";
        String start = SearchTerms.fold(text.substring(kind.length()));
        if (start.isEmpty()) {
            return List.of();
        }
        return listings(session, BY_TERM, start, start + LAST_CHARACTER, limit * SearchTerms.MAX_TERMS).stream()
                .filter(character -> character.account.startsWith(kind))
                .toList();
    }

    private static Deletion deletion(ResultSet row) throws SQLException {
        String character = new Owner(row.getString(1)).name();
        return new Deletion(character, shown(row.getString(2)), row.getLong(3), row.getString(4), row.getString(5));
    }

    private static String stored(String account) {
        return account.replaceFirst("^account:", "token:");
    }

    private static String shown(String account) {
        return account.replaceFirst("^token:", "account:");
    }
}
