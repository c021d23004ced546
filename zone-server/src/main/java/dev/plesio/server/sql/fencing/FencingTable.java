package dev.plesio.server.sql.fencing;

import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.dialect.SqlDialect;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/**
 * One node's hold on the list of those that may write to the store. The list also settles which side of a partition
 * lives, since changes to it take turns. It has a connection of its own, so that no load delays it. Each call blocks.
 */
public final class FencingTable implements AutoCloseable {
    /**
     * The other members of the cluster.
     *
     * @param living the addresses of those that have answered the last roll call, or joined since
     * @param founded whether there are none, and this node is now the first
     */
    public record Members(List<String> living, boolean founded) {}

    /**
     * A listed node.
     *
     * @param member whether it has finished joining
     * @param doubted whether it has yet to answer a roll call
     */
    public record Entry(long uid, boolean member, boolean doubted) {}

    private record Row(long uid, String address, boolean doubted) {}

    private final SqlDialect dialect;
    private final long self;

    private FencingTable(SqlDialect dialect, long self) {
        this.dialect = dialect;
        this.self = self;
    }

    /** Lists a node, in a store that exists. One that had its address has ended, and is struck out. */
    public static FencingTable enrol(StoreSettings settings, long uid, String address) throws StoreException {
        FencingTable fencingTable = new FencingTable(
                Database.dialect(
                        new StoreSettings(settings.url(), settings.user(), settings.password(), settings.data(), 1)),
                uid);
        try {
            fencingTable.change(session -> {
                strike(session, session.numbers("SELECT uid FROM nodes WHERE address = ?", address));
                return session.update("INSERT INTO nodes (uid, address) VALUES (?, ?)", uid, address);
            });
            return fencingTable;
        } catch (StoreException e) {
            fencingTable.close();
            throw e;
        }
    }

    /** Whether this node is still listed. If so, that answers any roll call. */
    public boolean check() throws StoreException {
        try {
            List<Long> doubted =
                    dialect.glance(session -> session.numbers("SELECT doubted FROM nodes WHERE uid = ?", self));
            if (doubted.contains(1L)) {
                change(session -> session.update("UPDATE nodes SET doubted = 0 WHERE uid = ?", self));
            }
            return !doubted.isEmpty();
        } catch (SQLException e) {
            throw Database.failure("reach", dialect, e);
        }
    }

    /** Asks each other member for a sign of life. */
    public void callRoll() throws StoreException {
        change(session -> session.update("UPDATE nodes SET doubted = 1 WHERE member = 1 AND uid <> ?", self));
    }

    /**
     * Starts a new cluster, unless the store has one.
     *
     * @param timeIsUp whether members that have not answered are to be struck out
     */
    public Members found(boolean timeIsUp) throws StoreException {
        return change(session -> {
            List<Row> members = otherMembers(session);
            List<String> living = members.stream()
                    .filter(row -> !row.doubted)
                    .map(Row::address)
                    .toList();
            if (!living.isEmpty() || !(members.isEmpty() || timeIsUp) || !isListed(session, self)) {
                return new Members(living, false);
            }
            strike(session, members.stream().map(Row::uid).toList());
            session.update("DELETE FROM luggage");
            becomeMember(session);
            return new Members(living, true);
        });
    }

    /** The addresses of the other members, dead or alive. */
    public List<String> members() throws StoreException {
        return change(
                session -> otherMembers(session).stream().map(Row::address).toList());
    }

    /** Makes this node a member, if one of these nodes is a member that has answered the last roll call. */
    public boolean joinBeside(Collection<Long> peers) throws StoreException {
        return change(session -> otherMembers(session).stream().anyMatch(row -> peers.contains(row.uid) && !row.doubted)
                && becomeMember(session));
    }

    /**
     * Once this returns true, no write of those nodes is under way, and none will succeed. False if this node has been
     * struck out first.
     */
    public boolean strikeOut(Collection<Long> nodes) throws StoreException {
        return change(session -> {
            boolean listed = isListed(session, self);
            if (listed) {
                strike(session, nodes);
            }
            return listed;
        });
    }

    /** The same, but only if the list is still the one that {@link #survey} gave. */
    public boolean strikeOutIfUnchanged(List<Entry> expected, Collection<Long> nodes) throws StoreException {
        return change(session -> {
            boolean unchanged = isListed(session, self) && entries(session).equals(expected);
            if (unchanged) {
                strike(session, nodes);
            }
            return unchanged;
        });
    }

    /**
     * Asks some nodes for a sign of life, gives this node's own, and lists all. It is a write, so its success shows that
     * the others could have answered.
     */
    public List<Entry> survey(Collection<Long> called) throws StoreException {
        return change(session -> {
            if (session.update("UPDATE nodes SET doubted = 0 WHERE uid = ?", self) == 1) {
                for (long node : called) {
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

    /** Whether a node may write. If so, nobody can strike it out until its transaction has ended. */
    static boolean admits(SqlSession session, long node) throws SQLException {
        session.lockNode(node, false);
        return isListed(session, node);
    }

    private <T> T change(SqlDialect.Work<T> work) throws StoreException {
        try {
            return dialect.write(session -> {
                session.lockFencingTable();
                return work.run(session);
            });
        } catch (SQLException e) {
            throw Database.failure("reach", dialect, e);
        }
    }

    private boolean becomeMember(SqlSession session) throws SQLException {
        return session.update("UPDATE nodes SET member = 1 WHERE uid = ?", self) == 1;
    }

    private List<Row> otherMembers(SqlSession session) throws SQLException {
        return session.list(
                "SELECT uid, address, doubted FROM nodes WHERE member = 1 AND uid <> ?",
                row -> new Row(row.getLong(1), row.getString(2), row.getInt(3) == 1),
                self);
    }

    private static List<Entry> entries(SqlSession session) throws SQLException {
        return session.list(
                "SELECT uid, member, doubted FROM nodes ORDER BY uid",
                row -> new Entry(row.getLong(1), row.getInt(2) == 1, row.getInt(3) == 1));
    }

    private static boolean isListed(SqlSession session, long node) throws SQLException {
        return !session.numbers("SELECT 1 FROM nodes WHERE uid = ?", node).isEmpty();
    }

    private static void strike(SqlSession session, Collection<Long> nodes) throws SQLException {
        for (long node : nodes) {
            session.lockNode(node, true);
            session.update("DELETE FROM nodes WHERE uid = ?", node);
        }
    }
}
