package dev.plesio.server.sql.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    /** Locks these names until the end of the transaction, waiting for any other transaction that holds one. */
    public abstract void lock(Collection<String> names) throws SQLException;

    /** Locks the whole fencing table, in the same way. */
    public abstract void lockFencingTable() throws SQLException;

    /** Locks one node. Its own writes share the lock, and fencing it needs the lock exclusively. */
    public abstract void lockNode(long uid, boolean exclusive) throws SQLException;

    /** Tries to take the lock for deleting expired rows. It never waits. */
    public abstract boolean tryLockSweep() throws SQLException;

    /** Takes ascending ids above zero from a sequence. No committed transaction has had them. */
    public abstract List<Long> nextIds(String sequence, int count) throws SQLException;

    /** Visits these columns of the rows that have any of these keys in the column {@code by}. No key may come twice. */
    public final void visitAny(String columns, String table, String by, Collection<String> keys, Visitor visitor)
            throws SQLException {
        if (!keys.isEmpty()) {
            keys.forEach(SqlSession::requireText);
            visit(selectAny(columns, table, by), visitor, asOneValue(keys));
        }
    }

    /** The query for {@link #visitAny}, whose one value is made by {@link #asOneValue}. */
    abstract String selectAny(String columns, String table, String by);

    abstract Object asOneValue(Collection<String> keys) throws SQLException;

    /** The names of the store's tables. */
    public abstract List<String> tables() throws SQLException;

    public final boolean hasTable(String name) throws SQLException {
        return tables().contains(name);
    }

    /** Runs any number of statements that have no values. */
    public final void runScript(String script) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(script);
        }
    }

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

    public final List<String> texts(String select, @Nullable Object... values) throws SQLException {
        return list(select, row -> row.getString(1), values);
    }

    public final <T> Optional<T> first(String select, Reader<T> reader, @Nullable Object... values)
            throws SQLException {
        return list(select, reader, values).stream().findFirst();
    }

    /** For a query that always returns one row. */
    public final long number(String select, @Nullable Object... values) throws SQLException {
        return numbers(select, values).get(0);
    }

    /** Whether the query returns any row. */
    public final boolean exists(String select, @Nullable Object... values) throws SQLException {
        return !numbers(select, values).isEmpty();
    }

    /** Returns how many rows it changed. */
    public final int update(String statement, @Nullable Object... values) throws SQLException {
        return bind(statement, values).executeUpdate();
    }

    /** Defers a write until {@link #flush}, which sends all uses of one statement as a JDBC batch. */
    public final void defer(String statement, @Nullable Object... values) throws SQLException {
        PreparedStatement bound = bind(statement, values);
        bound.addBatch();
        deferred.put(statement, bound);
    }

    /** Runs the deferred writes, in the order in which their statements were first used. */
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

    /**
     * Refuses text that would not be stored as it is. PostgreSQL takes no NUL, and both drivers turn half a surrogate
     * pair into a question mark, which could be another player's name.
     */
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
