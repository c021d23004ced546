package dev.plesio.server.sql.accounts;

import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds accounts by any Unicode spelling of their names. A stored name is never rewritten, and format 1 may hold
 * several spellings of one, so the exact spelling always comes first.
 */
public final class AccountNames {
    private static final int ROWS_PER_TRANSACTION = 1_000;

    private AccountNames() {}

    static String normal(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC);
    }

    /** The stored spellings of a name: the exact one first, then the others from the oldest. */
    static List<String> spellings(SqlSession session, String account) throws SQLException {
        return session.texts(
                "SELECT name FROM accounts WHERE normal_name = ? ORDER BY name <> ?, created_ms, name",
                normal(account),
                account);
    }

    public static Optional<String> find(SqlSession session, String account) throws SQLException {
        return spellings(session, account).stream().findFirst();
    }

    /** As {@link #find}, for a store of any format. Unless the spelling is exact, it reads every account. */
    public static Optional<String> scanFor(SqlSession session, String account) throws SQLException {
        if (session.exists("SELECT 1 FROM accounts WHERE name = ?", account)) {
            return Optional.of(account);
        }
        List<String> found = new ArrayList<>();
        session.visit("SELECT name FROM accounts ORDER BY created_ms, name", row -> {
            if (normal(row.getString(1)).equals(normal(account))) {
                found.add(row.getString(1));
            }
        });
        return found.stream().findFirst();
    }

    /** Adds some of the normalised names that accounts from format 1 lack, which SQLite cannot compute. Returns how many. */
    public static int fillInSome(SqlSession session) throws SQLException {
        // Nodes that start together would otherwise deadlock on the rows.
        session.lock(List.of("accounts.normal_name"));
        List<String> names =
                session.texts("SELECT name FROM accounts WHERE normal_name IS NULL LIMIT ?", ROWS_PER_TRANSACTION);
        for (String name : names) {
            session.defer("UPDATE accounts SET normal_name = ? WHERE name = ?", normal(name), name);
        }
        session.flush();
        return names.size();
    }
}
