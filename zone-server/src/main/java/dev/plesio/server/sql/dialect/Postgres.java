package dev.plesio.server.sql.dialect;

import com.zaxxer.hikari.HikariDataSource;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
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

    /** The same for the liveness locks. */
    private static final int LIVENESS_LOCKS = LOCKS + 2;

    /** The sessions that hold an advisory lock, given the two halves of its key. */
    private static final String HOLDERS = """
            SELECT pid FROM pg_locks
            WHERE locktype = 'advisory' AND granted AND objsubid = 2
            AND CAST(classid AS integer) = ? AND CAST(objid AS integer) = ?
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())""";

    /**
     * The settings of a writer's connection. A frozen node loses its locks before the nodes that wait for them give up.
     * Sequential scans, and the joins that read a whole index, are off because every statement uses a key, and a plan
     * that was made while a table was small must not keep scanning it.
     */
    private static final String WRITER = """
            SET idle_in_transaction_session_timeout = '5s';
            SET lock_timeout = '8s';
            SET enable_seqscan = off;
            SET enable_hashjoin = off;
            SET enable_mergejoin = off;
            SET enable_material = off;
            SET jit = off;
            SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
            """;

    private static final int WRITER_TIMEOUT_S = 15;
    private static final int CONNECT_S = 5;
    private static final int POOL_WAIT_MS = 2000;

    private final StoreSettings settings;
    private final HikariDataSource pool = new HikariDataSource();

    /** Connects at first use. */
    Postgres(StoreSettings settings, int connections) throws StoreException {
        this.settings = settings;
        pool.setPoolName("store");
        pool.setDataSource(primary(WRITER_TIMEOUT_S));
        pool.setMaximumPoolSize(connections);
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

    /** Reads one consistent snapshot, from a standby too. It has no time limit, and blocks no other process. */
    public static <T> T read(StoreSettings settings, Work<T> work) throws SQLException {
        try (Connection connection = source(settings, 0).getConnection()) {
            connection.setAutoCommit(false);
            connection.setReadOnly(true);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            return work.run(new PostgresSession(connection));
        }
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
    public <T> T quickRead(Work<T> work) throws SQLException {
        return write(work);
    }

    /** The lock is held until the connection closes. */
    @Override
    public void migrate(Work<?> migration) throws SQLException {
        try (Connection connection = primary(0).getConnection()) {
            SqlSession session = new PostgresSession(connection);
            String encoding = session.texts("SHOW server_encoding").get(0);
            // SQL_ASCII keeps bytes as they come.
            if (!Set.of("UTF8", "SQL_ASCII").contains(encoding)) {
                throw new StoreException("the store (" + this + ") has the encoding " + encoding
                        + ", which cannot hold every name. Make the database with ENCODING 'UTF8'");
            }
            session.texts("SELECT pg_advisory_lock(?, ?)", LOCKS, MIGRATION_LOCK);
            connection.setAutoCommit(false);
            // IF NOT EXISTS would need the right to make a schema, even where an administrator has made it.
            if (!session.exists("SELECT 1 FROM pg_namespace WHERE nspname = ?", SCHEMA)) {
                session.runScript("CREATE SCHEMA " + SCHEMA);
            }
            migration.run(session);
            connection.commit();
        }
    }

    /** Each connection takes the lock as it opens, so the pool takes it again after an outage. */
    @Override
    public void holdLivenessLock(long uid) {
        pool.setConnectionInitSql(
                WRITER + "; SELECT pg_advisory_lock_shared(" + LIVENESS_LOCKS + ", " + livenessKey(uid) + ")");
    }

    @Override
    public boolean isLivenessLockHeld(long uid) throws SQLException {
        return quickRead(session -> session.exists(HOLDERS, LIVENESS_LOCKS, livenessKey(uid)));
    }

    /** If two nodes have the same key, either is taken for alive while the other is. */
    private static int livenessKey(long uid) {
        return Long.hashCode(uid) & Integer.MAX_VALUE;
    }

    @Override
    public int writers() {
        return pool.getMaximumPoolSize();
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

    /** The pool keeps a connection that works, so one made to a standby would stay after the primary is back. */
    private PGSimpleDataSource primary(int socketTimeoutS) throws StoreException {
        PGSimpleDataSource dataSource = source(settings, socketTimeoutS);
        dataSource.setTargetServerType("primary");
        return dataSource;
    }

    /** Parameters in the URL win over the time limits here. */
    private static PGSimpleDataSource source(StoreSettings settings, int socketTimeoutS) throws StoreException {
        if (Driver.parseURL(settings.url(), new Properties()) == null) {
            throw new StoreException("store.url is not a PostgreSQL URL that the driver can read: " + settings);
        }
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
            super(connection, "postgresql", "json_array_elements_text(CAST(? AS json)) AS keys (wanted)");
        }

        /** Takes all locks at once and in ascending order, so that no two transactions deadlock. */
        @Override
        public void lock(Collection<String> names) throws SQLException {
            int[] stripes = names.stream()
                    .mapToInt(name -> Math.floorMod(name.hashCode(), STRIPES))
                    .distinct()
                    .sorted()
                    .toArray();
            texts("SELECT pg_advisory_xact_lock(?, stripe) FROM unnest(?) AS stripe", LOCKS, stripes);
        }

        @Override
        public void lockFencingTable() throws SQLException {
            texts("SELECT pg_advisory_xact_lock(?, ?)", LOCKS, FENCING_LOCK);
        }

        @Override
        public void lockNode(long uid, boolean exclusive) throws SQLException {
            String function = exclusive ? "pg_advisory_xact_lock" : "pg_advisory_xact_lock_shared";
            texts("SELECT " + function + "(?, ?)", NODE_LOCKS, Long.hashCode(uid));
        }

        /** A user may end its own sessions, unless an administrator has revoked that. */
        @Override
        public void abortTransactionsOf(long uid) throws SQLException {
            if (exists("SELECT 1 WHERE has_function_privilege(CAST('pg_terminate_backend' AS regproc), 'EXECUTE')")) {
                String terminate = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                        + " WHERE usename = current_user AND pid IN (" + HOLDERS + ")";
                texts(terminate, NODE_LOCKS, Long.hashCode(uid));
            }
        }

        @Override
        public boolean tryLockSweep() throws SQLException {
            return exists("SELECT 1 WHERE pg_try_advisory_xact_lock(?, ?)", LOCKS, SWEEP_LOCK);
        }

        @Override
        public List<Long> nextIds(String sequence, int count) throws SQLException {
            return numbers("SELECT nextval(CAST(? AS regclass)) FROM generate_series(1, ?)", sequence, count);
        }

        /** The catalog lists a table even for a user who may not read it, who then gets an error that says so. */
        @Override
        public List<String> tables() throws SQLException {
            return texts("SELECT tablename FROM pg_tables WHERE schemaname = ?", SCHEMA);
        }
    }
}
