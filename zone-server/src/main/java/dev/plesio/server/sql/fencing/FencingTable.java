package dev.plesio.server.sql.fencing;

import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.dialect.SqlDialect;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * The table of the nodes that may write to the store, as one node uses it. To <i>fence</i> a node is to delete its row.
 * {@link WriteGuard} looks for the row in every transaction, so a node that was paused or cut off can write nothing
 * afterwards, whatever it believes.
 *
 * <p>Changes to the table are serialised by a lock, so it also decides which side of a partition survives. A
 * <i>liveness probe</i> sets the column {@code doubted} in another node's row, and that node answers by clearing it.
 *
 * <p>A node also holds a <i>liveness lock</i> in the store, which ends with its process. So the others need not wait
 * for a node that has crashed.
 *
 * <p>Each call blocks. The table has a connection of its own, so that no load delays it.
 */
public final class FencingTable implements AutoCloseable {
    /**
     * The outcome of {@link #foundCluster}.
     *
     * @param alive the addresses of the other members that have answered the last probe, or have joined since
     * @param founded whether there are none, and this node is now the first member
     */
    public record OtherMembers(List<String> alive, boolean founded) {}

    /**
     * A node's row.
     *
     * @param member whether it has finished joining
     * @param probePending whether it has yet to answer a liveness probe
     */
    public record Entry(long uid, boolean member, boolean probePending) {}

    private static final String OTHER_MEMBERS = " FROM nodes WHERE member = 1 AND uid <> ?";
    private static final String ANSWERING_MEMBERS = OTHER_MEMBERS + " AND doubted = 0";

    private final SqlDialect dialect;
    private final long self;

    private FencingTable(SqlDialect dialect, long self) {
        this.dialect = dialect;
        this.self = self;
    }

    /**
     * Adds a node to an existing store's table. An earlier node with the same address must have ended, and is fenced.
     */
    public static FencingTable register(StoreSettings settings, long uid, String address) throws StoreException {
        FencingTable fencingTable = new FencingTable(SqlDialect.open(settings, 1), uid);
        try {
            StoreException.attempt("lock", settings, () -> {
                fencingTable.dialect.holdLivenessLock(uid);
                return true;
            });
            fencingTable.change(session -> {
                delete(session, session.numbers("SELECT uid FROM nodes WHERE address = ?", address));
                return session.update("INSERT INTO nodes (uid, address) VALUES (?, ?)", uid, address);
            });
            return fencingTable;
        } catch (StoreException e) {
            fencingTable.close();
            throw e;
        }
    }

    /** Returns whether this node is still in the table. If so, it also answers any liveness probe. */
    public boolean check() throws StoreException {
        List<Long> probePending = StoreException.attempt(
                "reach",
                dialect,
                () -> dialect.quickRead(session -> session.numbers("SELECT doubted FROM nodes WHERE uid = ?", self)));
        if (probePending.contains(1L)) {
            change(this::answerProbe);
        }
        return !probePending.isEmpty();
    }

    /** Sends a liveness probe to every other member. */
    public void probeMembers() throws StoreException {
        change(session -> session.update("UPDATE nodes SET doubted = 1 WHERE member = 1 AND uid <> ?", self));
    }

    /**
     * Starts a new cluster, unless the store has a member that may be alive.
     *
     * @param timeIsUp whether to fence the members that have not answered the probe
     */
    public OtherMembers foundCluster(boolean timeIsUp) throws StoreException {
        return change(session -> {
            List<Long> members = session.numbers("SELECT uid" + OTHER_MEMBERS, self);
            List<String> alive = session.texts("SELECT address" + ANSWERING_MEMBERS, self);
            if (!alive.isEmpty() || !(members.isEmpty() || timeIsUp) || !isListed(session)) {
                return new OtherMembers(alive, false);
            }
            delete(session, members);
            becomeMember(session);
            return new OtherMembers(alive, true);
        });
    }

    /** The addresses of the other members, dead or alive. */
    public List<String> members() throws StoreException {
        return change(session -> session.texts("SELECT address" + OTHER_MEMBERS, self));
    }

    /** Makes this node a member, if one of these peers is a member that has answered the last probe. */
    public boolean joinIfPeerAnswered(Collection<Long> peers) throws StoreException {
        return change(session -> !Collections.disjoint(peers, session.numbers("SELECT uid" + ANSWERING_MEMBERS, self))
                && becomeMember(session));
    }

    /**
     * Fences nodes. Once this returns true, none of their writes is in progress, and none will succeed. Returns false
     * if this node has been fenced first.
     */
    public boolean fence(Collection<Long> nodes) throws StoreException {
        return change(session -> {
            boolean listed = isListed(session);
            delete(session, listed ? nodes : List.of());
            return listed;
        });
    }

    /**
     * As {@link #fence}, but only if the node's liveness lock is free. That alone does not prove its death: it may only
     * have lost its connection to PostgreSQL.
     */
    public boolean fenceIfUnlocked(long node) throws StoreException {
        return !StoreException.attempt("reach", dialect, () -> dialect.isLivenessLockHeld(node))
                && fence(List.of(node));
    }

    /**
     * As {@link #fence}, but only if the table still is what {@link #probe} returned. These nodes may be paused, so it
     * aborts their writes instead of waiting for them.
     */
    public boolean fenceIfUnchanged(List<Entry> expected, Collection<Long> nodes) throws StoreException {
        return change(session -> {
            if (!entries(session).equals(expected) || !isListed(session)) {
                return false;
            }
            for (long node : nodes) {
                session.abortTransactionsOf(node);
            }
            delete(session, nodes);
            return true;
        });
    }

    /**
     * Sends a liveness probe to some nodes, answers any probe of this node, and returns the whole table. It is a write,
     * so its success shows that the others could have answered too.
     */
    public List<Entry> probe(Collection<Long> probed) throws StoreException {
        return change(session -> {
            if (answerProbe(session)) {
                for (long node : probed) {
                    session.update("UPDATE nodes SET doubted = 1 WHERE uid = ?", node);
                }
            }
            return entries(session);
        });
    }

    @Override
    public void close() {
        dialect.close();
    }

    private <T> T change(SqlDialect.Work<T> work) throws StoreException {
        return StoreException.attempt(
                "reach",
                dialect,
                () -> dialect.write(session -> {
                    session.lockFencingTable();
                    return work.run(session);
                }));
    }

    private boolean answerProbe(SqlSession session) throws SQLException {
        return session.update("UPDATE nodes SET doubted = 0 WHERE uid = ?", self) == 1;
    }

    private boolean becomeMember(SqlSession session) throws SQLException {
        return session.update("UPDATE nodes SET member = 1 WHERE uid = ?", self) == 1;
    }

    private static List<Entry> entries(SqlSession session) throws SQLException {
        return session.list(
                "SELECT uid, member, doubted FROM nodes ORDER BY uid",
                row -> new Entry(row.getLong(1), row.getInt(2) == 1, row.getInt(3) == 1));
    }

    private boolean isListed(SqlSession session) throws SQLException {
        return session.exists("SELECT 1 FROM nodes WHERE uid = ?", self);
    }

    /** Waits for the writes that these nodes have in progress. The caller has locked the table. */
    static void delete(SqlSession session, Collection<Long> nodes) throws SQLException {
        for (long node : nodes) {
            session.lockNode(node, true);
            session.update("DELETE FROM nodes WHERE uid = ?", node);
        }
    }
}
