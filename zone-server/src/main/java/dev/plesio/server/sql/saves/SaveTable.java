package dev.plesio.server.sql.saves;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.Owners;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The saves that one batch touches. Each has an epoch, and only the actor that opened it with the highest epoch may
 * write it.
 */
public final class SaveTable {
    private final SqlSession session;
    private final Map<String, Fence> fences = new HashMap<>();
    private final Map<String, Request.Save> unwritten = new LinkedHashMap<>();

    /** The revision is null until this epoch has written. */
    private record Fence(long epoch, @Nullable Long revision) {}

    public SaveTable(SqlSession session, Collection<Owner> owners) throws SQLException {
        this.session = session;
        session.visitAny(
                "owner, epoch, revision",
                "saves",
                "owner",
                Owners.keys(owners),
                row -> fences.put(
                        row.getString(1), new Fence(row.getLong(2), row.getObject(3) == null ? null : row.getLong(3))));
    }

    /** Raises the save's epoch to this one. Returns null, unless the stored epoch is higher already. */
    public Result.@Nullable Stale open(Owner owner, long epoch) throws SQLException {
        // The caller reads the tables next, so they must have the batch's earlier writes.
        flush();
        String key = Owners.key(owner);
        Fence fence = fences.get(key);
        if (fence != null && fence.epoch > epoch) {
            return new Result.Stale(fence.epoch);
        }
        if (fence == null || fence.epoch < epoch) {
            session.update("""
                    INSERT INTO saves (owner, epoch) VALUES (?, ?)
                    ON CONFLICT (owner) DO UPDATE SET epoch = excluded.epoch, revision = NULL""", key, epoch);
            fences.put(key, new Fence(epoch, null));
        }
        return null;
    }

    public byte @Nullable [] data(Owner owner) throws SQLException {
        return session.first(
                        "SELECT data FROM saves WHERE owner = ? AND data IS NOT NULL",
                        row -> row.getBytes(1),
                        Owners.key(owner))
                .orElse(null);
    }

    public List<Owner> groupsOf(long character) throws SQLException {
        return session.list(
                "SELECT owner FROM members WHERE member = ? ORDER BY owner",
                row -> Owners.parse(row.getString(1)),
                character);
    }

    /** Null if the save may be written. */
    public Result.@Nullable Stale check(Request.Save save) {
        Fence fence = fences.get(Owners.key(save.owner()));
        if (fence == null) {
            return new Result.Stale(0);
        }
        return fence.epoch == save.epoch() ? null : new Result.Stale(fence.epoch);
    }

    /** Whether the store has its owner's save from that time or a later one, under any epoch. */
    public boolean isWrittenSince(Request.Save save) throws SQLException {
        flush();
        return session.exists(
                "SELECT 1 FROM saves WHERE owner = ? AND saved_ms >= ?", Owners.key(save.owner()), save.timeMs());
    }

    /** Queues a save that has passed {@link #check}, unless a later revision has overtaken it. */
    public void put(Request.Save save) {
        String key = Owners.key(save.owner());
        Fence fence = fences.get(key);
        if (fence != null && (fence.revision == null || fence.revision < save.revision())) {
            fences.put(key, new Fence(save.epoch(), save.revision()));
            unwritten.put(key, save);
        }
    }

    public void flush() throws SQLException {
        Map<String, Set<Long>> joining = new LinkedHashMap<>();
        for (Request.Save save : unwritten.values()) {
            String key = Owners.key(save.owner());
            session.defer(
                    "UPDATE saves SET revision = ?, saved_ms = ?, data = ? WHERE owner = ?",
                    save.revision(),
                    save.timeMs(),
                    save.data(),
                    key);
            if (save.owner().type() == Owner.Type.GROUP) {
                joining.put(key, new HashSet<>(save.members()));
            }
        }
        unwritten.clear();
        // A guild is saved far more often than anyone joins or leaves it, so only the difference is written.
        session.visitAny("owner, member", "members", "owner", joining.keySet(), row -> {
            Set<Long> members = joining.get(row.getString(1));
            if (members != null && !members.remove(row.getLong(2))) {
                session.defer("DELETE FROM members WHERE owner = ? AND member = ?", row.getString(1), row.getLong(2));
            }
        });
        for (Map.Entry<String, Set<Long>> group : joining.entrySet()) {
            for (long member : group.getValue()) {
                session.defer("INSERT INTO members (owner, member) VALUES (?, ?)", group.getKey(), member);
            }
        }
        session.flush();
    }
}
