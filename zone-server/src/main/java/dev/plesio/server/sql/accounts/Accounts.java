package dev.plesio.server.sql.accounts;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The tables of accounts and their characters, and which characters are logged in. */
public record Accounts(SqlSession session) {
    private static final String BAN_AND_CHARACTER = """
            SELECT reason, id FROM accounts LEFT JOIN bans ON bans.account = accounts.name
            LEFT JOIN characters ON characters.account = accounts.name AND characters.name = ?
            WHERE accounts.name = ? AND (reason IS NOT NULL OR id IS NOT NULL)""";

    private static final String ADD_CHARACTER = """
            INSERT INTO characters (id, account, name, created_ms, ordinal)
            SELECT ?, ?, ?, ?, (SELECT coalesce(max(ordinal), 0) + 1 FROM characters WHERE account = ?)
            WHERE NOT EXISTS (SELECT 1 FROM deleted_characters WHERE owner = ?)
            ON CONFLICT (id) DO NOTHING""";

    /**
     * Finds or creates a character. If the proposed id is or ever was taken, a new character gets the next free one.
     */
    public Result identify(Request.Identify request) throws SQLException {
        String account = request.account();
        String name = request.name();
        Optional<Result> known = session.first(
                BAN_AND_CHARACTER,
                row -> row.getString(1) == null
                        ? new Result.Identified(row.getLong(2))
                        : new Result.Banned(row.getString(1)),
                name,
                account);
        if (known.isPresent()) {
            return known.get();
        }
        session.update(
                "INSERT INTO accounts (name, normal_name, created_ms) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                account,
                AccountNames.normal(account),
                request.timeMs());
        long id = request.proposedId();
        while (session.update(
                        ADD_CHARACTER,
                        id,
                        account,
                        name,
                        request.timeMs(),
                        account,
                        Owner.character(id).key())
                == 0) {
            id = id == Long.MAX_VALUE ? 1 : id + 1;
        }
        SearchTerms.add(session, id, account, name);
        return new Result.Identified(id);
    }

    /** Deletes an account that has no characters and no ban. The caller must have locked it. */
    void dropIfUnused(String account) throws SQLException {
        session.update("""
                DELETE FROM accounts WHERE name = ?
                  AND NOT EXISTS (SELECT 1 FROM characters WHERE account = accounts.name)
                  AND NOT EXISTS (SELECT 1 FROM bans WHERE account = accounts.name)""", account);
    }

    public Result characters(String account) throws SQLException {
        String stored = AccountNames.find(session, account).orElse(null);
        return new Result.Characters(
                stored,
                stored == null
                        ? List.of()
                        : session.texts("SELECT name FROM characters WHERE account = ? ORDER BY ordinal", stored));
    }

    /** Oldest first. */
    public List<Long> characterIds(String account) throws SQLException {
        return session.numbers("SELECT id FROM characters WHERE account = ? ORDER BY ordinal", account);
    }

    /** The character's account, or none if it is unknown. It never changes, so it can be read without a lock. */
    public List<String> accountOf(long character) throws SQLException {
        return session.texts("SELECT account FROM characters WHERE id = ?", character);
    }

    public boolean hasCharacter(long character) throws SQLException {
        return !accountOf(character).isEmpty();
    }

    public void beginLogin(long character, long login) throws SQLException {
        session.update("UPDATE characters SET login = ? WHERE id = ?", login, character);
    }

    public boolean isLogin(long character, long login) throws SQLException {
        return session.exists("SELECT 1 FROM characters WHERE id = ? AND login = ?", character, login);
    }

    public void endLogin(long character, long login) throws SQLException {
        session.defer("UPDATE characters SET login = 0 WHERE id = ? AND login = ?", character, login);
    }

    /**
     * The logins of the character's account. A ban voids them, so neither a resume ticket nor a login in progress gets
     * past it.
     */
    public List<Result.Login> logins(long character) throws SQLException {
        String select = """
                SELECT id, login FROM characters
                WHERE account = (SELECT account FROM characters WHERE id = ?) AND login <> 0
                  AND NOT EXISTS (SELECT 1 FROM bans WHERE bans.account = characters.account)
                ORDER BY ordinal""";
        return session.list(select, row -> new Result.Login(row.getLong(1), row.getLong(2)), character);
    }
}
