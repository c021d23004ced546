package dev.plesio.server.sql.saves;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The saves that one batch touches. Each has an epoch, and only the actor that opened it with the highest epoch may
 * write it.
 */
public final class SaveTable {
    private static final String FENCES = "SELECT owner, epoch, revision FROM {keys} LEFT JOIN saves ON owner = wanted";
    private static final String MEMBERS = "SELECT owner, member FROM {keys} LEFT JOIN members ON owner = wanted";
    private static final String OPEN = """
            INSERT INTO saves (owner, epoch) VALUES (?, ?)
            ON CONFLICT (owner) DO UPDATE
            SET epoch = excluded.epoch, revision = CASE WHEN saves.epoch = excluded.epoch THEN saves.revision END
            RETURNING data""";

    /** The revision is null until this epoch has written. */
    private record Fence(long epoch, @Nullable Long revision) {}

    private final SqlSession session;
    private final Map<Owner, Fence> fences = new HashMap<>();
    private final Map<Owner, Request.Save> unwritten = new LinkedHashMap<>();

    /** Reads the epochs and revisions of the saves of these owners. */
    public SaveTable(SqlSession session, Collection<String> owners) throws SQLException {
        this.session = session;
        session.visitKeys(
                FENCES,
                owners,
                (owner, row) -> fences.put(new Owner(owner), new Fence(row.getLong(2), SqlSession.longOrNull(row, 3))));
    }

    /** Null if the save may be opened under this epoch. */
    public Result.@Nullable Stale checkOpen(Owner owner, long epoch) {
        Fence fence = fences.get(owner);
        return fence != null && fence.epoch > epoch ? new Result.Stale(fence.epoch) : null;
    }

    /** Raises the save's epoch to one that has passed {@link #checkOpen}, and returns its data if it has any. */
    public byte @Nullable [] open(Owner owner, long epoch) throws SQLException {
        // The tables are read next, so they must have the batch's earlier writes.
        flush();
        fences.merge(owner, new Fence(epoch, null), (held, given) -> held.epoch == epoch ? held : given);
        return session.one(OPEN, row -> row.getBytes(1), owner.key(), epoch);
    }

    public List<Owner> groupsOf(long character) throws SQLException {
        return session.list(
                "SELECT owner FROM members WHERE member = ? ORDER BY owner",
                row -> new Owner(row.getString(1)),
                character);
    }

    /** Null if the save may be written. */
    public Result.@Nullable Stale check(Request.Save save) {
        Fence fence = fences.get(save.owner());
        if (fence == null) {
            return new Result.Stale(0);
        }
        return fence.epoch == save.epoch() ? null : new Result.Stale(fence.epoch);
    }

    /** Whether the store has its owner's save from that time or a later one, under any epoch. */
    public boolean isWrittenSince(Request.Save save) throws SQLException {
        flush();
        return session.exists(
                "SELECT 1 FROM saves WHERE owner = ? AND saved_ms >= ?",
                save.owner().key(),
                save.timeMs());
    }

    /** Queues a save that has passed {@link #check}, and returns true, unless a later revision has overtaken it. */
    public boolean put(Request.Save save) {
        Fence fence = fences.get(save.owner());
        boolean isNewer = fence != null && (fence.revision == null || fence.revision < save.revision());
        if (isNewer) {
            fences.put(save.owner(), new Fence(save.epoch(), save.revision()));
            unwritten.put(save.owner(), save);
        }
        return isNewer;
    }

    public void flush() throws SQLException {
        Map<String, Set<Long>> joining = new LinkedHashMap<>();
        for (Request.Save save : unwritten.values()) {
            String key = save.owner().key();
            String update = "UPDATE saves SET revision = ?, saved_ms = ?, data = ? WHERE owner = ?";
            session.defer(update, save.revision(), save.timeMs(), save.data(), key);
            if (save.owner().isGroup()) {
                joining.put(key, new HashSet<>(save.members()));
            }
        }
        unwritten.clear();
        // A guild is saved far more often than anyone joins or leaves it, so only the difference is written.
        session.visitKeys(MEMBERS, joining.keySet(), (group, row) -> {
            if (!Objects.requireNonNull(joining.get(group)).remove(row.getLong(2))) {
                session.defer("DELETE FROM members WHERE owner = ? AND member = ?", group, row.getLong(2));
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
