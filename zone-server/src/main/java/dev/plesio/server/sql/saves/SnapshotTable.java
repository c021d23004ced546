package dev.plesio.server.sql.saves;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;

/** The snapshots that migrating actors leave for their successors on other nodes. The table is {@code luggage}. */
public final class SnapshotTable {
    private SnapshotTable() {}

    public static Result put(SqlSession session, Request.PutSnapshot request) throws SQLException {
        session.update("""
                INSERT INTO luggage (owner, expiry_ms, data) VALUES (?, ?, ?)
                ON CONFLICT (owner) DO UPDATE SET expiry_ms = excluded.expiry_ms, data = excluded.data""", request.label(), request.expiryMs(), request.data());
        return new Result.Saved(null);
    }

    public static Result take(SqlSession session, Request.TakeSnapshot request) throws SQLException {
        return session.first(
                        "DELETE FROM luggage WHERE owner = ? RETURNING expiry_ms, data",
                        row -> new Result.SnapshotTaken(row.getLong(1) > request.timeMs() ? row.getBytes(2) : null),
                        request.label())
                .orElse(new Result.SnapshotTaken(null));
    }
}
