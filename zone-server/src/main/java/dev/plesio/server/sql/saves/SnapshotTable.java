package dev.plesio.server.sql.saves;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;

/** The snapshots that migrating actors leave for their successors on other nodes. The table is {@code luggage}. */
public final class SnapshotTable {
    private SnapshotTable() {}

    public static Result deposit(SqlSession session, Request.Deposit deposit) throws SQLException {
        session.update("""
                INSERT INTO luggage (owner, expiry_ms, data) VALUES (?, ?, ?)
                ON CONFLICT (owner) DO UPDATE SET expiry_ms = excluded.expiry_ms, data = excluded.data""", deposit.label(), deposit.expiryMs(), deposit.data());
        return new Result.Saved(null);
    }

    public static Result collect(SqlSession session, Request.Collect collect) throws SQLException {
        return session.first(
                        "DELETE FROM luggage WHERE owner = ? RETURNING expiry_ms, data",
                        row -> new Result.Collected(row.getLong(1) > collect.timeMs() ? row.getBytes(2) : null),
                        collect.label())
                .orElse(new Result.Collected(null));
    }
}
