package dev.plesio.server.sql.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Statements on one connection, for one thread at a time. Values are always bound, and never part of the SQL. */
public abstract class SqlSession implements AutoCloseable {
    private static final int FETCH_ROWS = 4096;

    final Connection connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();
    private final Map<String, PreparedStatement> deferred = new LinkedHashMap<>();

    public interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public interface Visitor {
        void visit(ResultSet row) throws SQLException;
    }

    SqlSession(Connection connection) {
        this.connection = connection;
    }

    /** Waits until no other transaction has any of these names, and keeps them to the end of this one. */
    public abstract void lock(Collection<String> names) throws SQLException;

    /** The same for the roster as a whole. */
    public abstract void lockFencingTable() throws SQLException;

    /** The same for one node. Its writes share the lock, and whoever strikes it out needs it alone. */
    public abstract void lockNode(long uid, boolean alone) throws SQLException;

    /** Whether this transaction is now the only one that may sweep old rows away. It never waits. */
    public abstract boolean tryLockSweep() throws SQLException;

    /** Rising numbers above zero, which no committed transaction has drawn from that sequence. */
    public abstract List<Long> draw(String sequence, int count) throws SQLException;

    /** Visits the rows for many keys. The query ends with the column that has them. */
    public abstract void visitAny(String select, Collection<String> keys, Visitor visitor) throws SQLException;

    public abstract boolean hasTable(String name) throws SQLException;

    /** Streams the rows, so there may be any number. */
    public final void visit(String select, Visitor visitor, @Nullable Object... values) throws SQLException {
        try (ResultSet rows = bind(select, values).executeQuery()) {
            while (rows.next()) {
                visitor.visit(rows);
            }
        }
    }

    public final <T> List<T> list(String select, Reader<T> reader, @Nullable Object... values) throws SQLException {
        List<T> all = new ArrayList<>();
        visit(select, row -> all.add(reader.read(row)), values);
        return all;
    }

    public final List<Long> numbers(String select, @Nullable Object... values) throws SQLException {
        return list(select, row -> row.getLong(1), values);
    }

    /** Returns how many rows it changed. */
    public final int update(String statement, @Nullable Object... values) throws SQLException {
        return bind(statement, values).executeUpdate();
    }

    /** Keeps a write until {@link #flush}, which sends all of one statement together. */
    public final void defer(String statement, @Nullable Object... values) throws SQLException {
        PreparedStatement bound = bind(statement, values);
        bound.addBatch();
        deferred.put(statement, bound);
    }

    /** Statements run in the order of their first use. */
    public final void flush() throws SQLException {
        for (PreparedStatement statement : deferred.values()) {
            statement.executeBatch();
        }
        deferred.clear();
    }

    /** Drops the statements, and with them what is deferred. The connection stays open, and the session usable. */
    @Override
    public final void close() throws SQLException {
        List<PreparedStatement> statements = List.copyOf(prepared.values());
        prepared.clear();
        deferred.clear();
        for (PreparedStatement statement : statements) {
            statement.close();
        }
    }

    /** Only SQLite takes a NUL, and both drivers turn half a pair into a question mark, which is another's name. */
    static void requireText(String text) {
        for (int i = 0; i < text.length(); ) {
            int point = text.codePointAt(i);
            if (point == 0 || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)) {
                throw new IllegalArgumentException("a text holds a NUL or half a surrogate pair");
            }
            i += Character.charCount(point);
        }
    }

    private PreparedStatement bind(String sql, @Nullable Object[] values) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statement.setFetchSize(FETCH_ROWS);
            prepared.put(sql, statement);
        }
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof String text) {
                requireText(text);
            }
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }
}
