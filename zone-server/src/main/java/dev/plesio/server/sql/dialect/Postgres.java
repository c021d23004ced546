package dev.plesio.server.sql.dialect;

import com.zaxxer.hikari.HikariDataSource;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.SchemaVersion;
import dev.plesio.server.sql.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/** A pool of connections to a PostgreSQL database, in which the store has a schema of its own. */
public final class Postgres implements SqlDialect {
    public static final String SCHEMA = "plesio";

    /** The first half of our advisory locks' keys: "ples" in ASCII. */
    private static final int LOCKS = 0x706c6573;

    /** Names are hashed onto this many locks, so that all nodes together fit the server's default lock table. */
    private static final int STRIPES = 4096;

    private static final int MIGRATION_LOCK = STRIPES;
    private static final int FENCING_LOCK = STRIPES + 1;
    private static final int SWEEP_LOCK = STRIPES + 2;

    /** The first half of the keys of the locks on nodes. */
    private static final int NODE_LOCKS = LOCKS + 1;

    /**
     * The settings of a writer's connection. A frozen node loses its locks before the nodes that wait for them give up.
     * Sequential scans are off because every statement uses a key, and a plan that was made while a table was small
     * must not keep scanning it.
     */
    private static final String WRITER = """
            SET idle_in_transaction_session_timeout = '5s';
            SET lock_timeout = '8s';
            SET enable_seqscan = off;
            SET jit = off;
            SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
            """;

    private static final int WRITER_TIMEOUT_S = 15;
    private static final int CONNECT_S = 5;
    private static final int POOL_WAIT_MS = 2000;

    private final StoreSettings settings;
    private final boolean readOnly;
    private final PGSimpleDataSource source;
    private final HikariDataSource pool = new HikariDataSource();

    /** Connects at first use. Unless it is read-only, it skips every host in the URL that is not the primary. */
    public Postgres(StoreSettings settings, boolean readOnly) throws StoreException {
        this.settings = settings;
        this.readOnly = readOnly;
        if (Driver.parseURL(settings.url(), new Properties()) == null) {
            throw new StoreException("store.url is not a PostgreSQL URL that the driver can read: " + settings);
        }
        source = source(0);
        pool.setPoolName("store");
        pool.setDataSource(source(WRITER_TIMEOUT_S));
        pool.setMaximumPoolSize(settings.connections());
        pool.setAutoCommit(false);
        // Each statement must see what was committed while the transaction waited for its locks.
        pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        pool.setConnectionInitSql(WRITER);
        // Without this the settings above are never committed, and the first rollback undoes them.
        pool.setIsolateInternalQueries(true);
        pool.setConnectionTimeout(POOL_WAIT_MS);
        pool.setValidationTimeout(POOL_WAIT_MS / 2);
        pool.setInitializationFailTimeout(-1);
    }

    /** The pool rolls back what is not committed. */
    @Override
    public <T> T write(Work<T> work) throws SQLException {
        try (Connection connection = pool.getConnection();
                SqlSession session = new PostgresSession(connection)) {
            T result = work.run(session);
            connection.commit();
            return result;
        }
    }

    @Override
    public <T, E extends Exception> T read(Reading<T, E> work) throws SQLException, E {
        try (Connection connection = source.getConnection();
                SqlSession session = new PostgresSession(connection)) {
            connection.setAutoCommit(false);
            connection.setReadOnly(true);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            return work.run(session);
        }
    }

    @Override
    public <T> T quickRead(Work<T> work) throws SQLException {
        return write(work);
    }

    /** The lock is held until the connection closes. */
    @Override
    public void migrate(Reading<?, StoreException> check) throws SQLException, StoreException {
        try (Connection lockHolder = source.getConnection();
                SqlSession session = new PostgresSession(lockHolder);
                Statement statement = lockHolder.createStatement()) {
            String encoding = session.texts("SHOW server_encoding").get(0);
            // SQL_ASCII keeps bytes as they come.
            if (!Set.of("UTF8", "SQL_ASCII").contains(encoding)) {
                throw new StoreException("the store (" + this + ") has the encoding " + encoding
                        + ", which cannot hold every name. Make the database with ENCODING 'UTF8'");
            }
            statement.execute("SELECT pg_advisory_lock(" + LOCKS + ", " + MIGRATION_LOCK + ")");
            long format = SchemaVersion.of(this);
            read(check);
            if (format < SchemaVersion.CURRENT) {
                lockHolder.setAutoCommit(false);
                // IF NOT EXISTS would need the right to make a schema, even where an administrator has made it.
                if (!session.exists("SELECT 1 FROM pg_namespace WHERE nspname = ?", SCHEMA)) {
                    statement.execute("CREATE SCHEMA " + SCHEMA);
                }
                SchemaVersion.upgrade(session, "postgresql", format);
                lockHolder.commit();
            }
        }
    }

    @Override
    public int writers() {
        return settings.connections();
    }

    /** Matches the SQLSTATE classes for bad data, violated constraints and exceeded limits. */
    @Override
    public boolean isCausedByValues(SQLException failure) {
        return Objects.requireNonNullElse(failure.getSQLState(), "").matches("(22|23|54)...");
    }

    @Override
    public void close() {
        pool.close();
    }

    @Override
    public String toString() {
        return settings.toString();
    }

    /** Parameters in the URL win over the time limits here. */
    private PGSimpleDataSource source(int socketTimeoutS) {
        PGSimpleDataSource dataSource = new PGSimpleDataSource();
        dataSource.setApplicationName("plesio");
        dataSource.setConnectTimeout(CONNECT_S);
        dataSource.setLoginTimeout(2 * CONNECT_S);
        dataSource.setSocketTimeout(socketTimeoutS);
        dataSource.setTcpKeepAlive(true);
        dataSource.setReWriteBatchedInserts(true);
        // Errors otherwise quote the values, and those are players' text and the secret.
        dataSource.setLogServerErrorDetail(false);
        dataSource.setUrl(settings.url());
        dataSource.setCurrentSchema(SCHEMA);
        if (!readOnly) {
            // The pool keeps a connection that works, so one made to a standby would stay after the primary is back.
            dataSource.setTargetServerType("primary");
        }
        if (!settings.user().isEmpty()) {
            dataSource.setUser(settings.user());
        }
        if (!settings.password().isEmpty()) {
            dataSource.setPassword(settings.password());
        }
        return dataSource;
    }

    private static final class PostgresSession extends SqlSession {
        PostgresSession(Connection connection) {
            super(connection);
        }

        /** Takes all locks at once and in ascending order, so that no two transactions deadlock. */
        @Override
        public void lock(Collection<String> names) throws SQLException {
            int[] stripes = names.stream()
                    .mapToInt(name -> Math.floorMod(name.hashCode(), STRIPES))
                    .distinct()
                    .sorted()
                    .toArray();
            visit("SELECT pg_advisory_xact_lock(?, stripe) FROM unnest(?) AS stripe", row -> {}, LOCKS, stripes);
        }

        @Override
        public void lockFencingTable() throws SQLException {
            visit("SELECT pg_advisory_xact_lock(?, ?)", row -> {}, LOCKS, FENCING_LOCK);
        }

        @Override
        public void lockNode(long uid, boolean exclusive) throws SQLException {
            visit(
                    exclusive ? "SELECT pg_advisory_xact_lock(?, ?)" : "SELECT pg_advisory_xact_lock_shared(?, ?)",
                    row -> {},
                    NODE_LOCKS,
                    Long.hashCode(uid));
        }

        @Override
        public boolean tryLockSweep() throws SQLException {
            return list("SELECT pg_try_advisory_xact_lock(?, ?)", row -> row.getBoolean(1), LOCKS, SWEEP_LOCK)
                    .get(0);
        }

        @Override
        public List<Long> nextIds(String sequence, int count) throws SQLException {
            return numbers("SELECT nextval(CAST(? AS regclass)) FROM generate_series(1, ?)", sequence, count);
        }

        @Override
        String selectAny(String columns, String table, String by) {
            return "SELECT " + columns + " FROM " + table + " WHERE " + by + " = ANY (?)";
        }

        @Override
        Object asOneValue(Collection<String> keys) throws SQLException {
            return connection.createArrayOf("text", keys.toArray());
        }

        /** The catalog lists a table even for a user who may not read it, who then gets an error that says so. */
        @Override
        public List<String> tables() throws SQLException {
            return texts("SELECT tablename FROM pg_tables WHERE schemaname = ?", SCHEMA);
        }
    }
}
