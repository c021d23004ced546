package dev.plesio.server.sql;

import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import java.sql.SQLException;
import java.util.List;

/** The luggage that machines leave for their successors on other nodes. */
final class Cloakroom {
    private Cloakroom() {}

    static Result deposit(Session session, Request.Deposit deposit) throws SQLException {
        session.update("""
                INSERT INTO luggage (owner, expiry_ms, data) VALUES (?, ?, ?)
                ON CONFLICT (owner) DO UPDATE SET expiry_ms = excluded.expiry_ms, data = excluded.data""", deposit.label(), deposit.expiryMs(), deposit.data());
        return new Result.Saved(null);
    }

    static Result collect(Session session, Request.Collect collect) throws SQLException {
        List<Result> found = session.list(
                "DELETE FROM luggage WHERE owner = ? RETURNING expiry_ms, data",
                row -> new Result.Collected(row.getLong(1) > collect.timeMs() ? row.getBytes(2) : null),
                collect.label());
        return found.isEmpty() ? new Result.Collected(null) : found.get(0);
    }
}
