package dev.plesio.server.sql.dialect;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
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

/**
 * Statements on one connection, for one thread at a time. Values are always bound, and never part of the SQL. The locks
 * do nothing in SQLite, where a writer has the whole file.
 */
public abstract class SqlSession implements AutoCloseable {
    private static final int FETCH_ROWS = 4096;

    final Connection connection;
    private final String dialect;
    private final String keysTable;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();
    private final Map<String, PreparedStatement> deferred = new LinkedHashMap<>();

    public interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public interface Visitor {
        void visit(ResultSet row) throws SQLException;
    }

    public interface KeyVisitor {
        void visit(String key, ResultSet row) throws SQLException;
    }

    /** {@code keysTable} is the SQL for {@code {keys}} in {@link #visitKeys}, given the keys as a JSON array. */
    SqlSession(Connection connection, String dialect, String keysTable) {
        this.connection = connection;
        this.dialect = dialect;
        this.keysTable = keysTable;
    }

    /** {@code sqlite} or {@code postgresql}. */
    public final String dialect() {
        return dialect;
    }

    /** Locks these names until the end of the transaction, waiting for any other transaction that holds one. */
    public void lock(Collection<String> names) throws SQLException {}

    /** Locks the whole fencing table, in the same way. */
    public void lockFencingTable() throws SQLException {}

    /** Locks one node. Its own writes share the lock, and fencing it needs the lock exclusively. */
    public void lockNode(long uid, boolean exclusive) throws SQLException {}

    /** Ends another node's open transactions, where that is possible. A paused node would keep their locks. */
    public void abortTransactionsOf(long uid) throws SQLException {}

    /** Tries to take the lock for deleting expired rows. It never waits. */
    public boolean tryLockSweep() throws SQLException {
        return true;
    }

    /** Takes ascending ids above zero from a sequence. No committed transaction has had them. */
    public abstract List<Long> nextIds(String sequence, int count) throws SQLException;

    /**
     * Looks up many keys in one query, in which {@code {keys}} is a table with the one column {@code wanted}. Add other
     * tables by {@code LEFT JOIN}, which keeps the keys in the outer loop however small a table was when it was planned.
     * The first column is the key. Rows in which it is null are skipped, so a joined table's key gives only the matches.
     */
    public final void visitKeys(String select, Collection<String> keys, KeyVisitor visitor) throws SQLException {
        StringBuilder json = new StringBuilder();
        for (String key : keys) {
            requireText(key);
            json.append(json.isEmpty() ? "[\"" : "\",\"");
            JsonStringEncoder.getInstance().quoteAsString(key, json);
        }
        if (!keys.isEmpty()) {
            Visitor matches = row -> {
                String key = row.getString(1);
                if (key != null) {
                    visitor.visit(key, row);
                }
            };
            visit(select, matches, json.append("\"]").toString());
        }
    }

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
    public final <T> T one(String select, Reader<T> reader, @Nullable Object... values) throws SQLException {
        return list(select, reader, values).get(0);
    }

    public final long number(String select, @Nullable Object... values) throws SQLException {
        return one(select, row -> row.getLong(1), values);
    }

    /** Whether the query returns any row. */
    public final boolean exists(String select, @Nullable Object... values) throws SQLException {
        return !numbers(select, values).isEmpty();
    }

    public static @Nullable Long longOrNull(ResultSet row, int column) throws SQLException {
        long value = row.getLong(column);
        return value == 0 && row.wasNull() ? null : value;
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
    private static void requireText(String text) {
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
            statement = connection.prepareStatement(sql.replace("{keys}", keysTable));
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
