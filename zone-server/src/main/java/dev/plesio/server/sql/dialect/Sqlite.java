package dev.plesio.server.sql.dialect;

import dev.plesio.server.sql.SchemaVersion;
import dev.plesio.server.sql.StoreException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.BusyHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;

/** One connection to a file that the nodes of a host share, or to memory. One process writes at a time. */
public final class Sqlite implements SqlDialect {
    private static final Logger LOG = LoggerFactory.getLogger(Sqlite.class);
    private static final Duration LOCK_WAIT = Duration.ofSeconds(5);

    /** A file lock belongs to the whole process, so its threads must take turns by other means. */
    private static final Object MIGRATING = new Object();

    private final @Nullable Path folder;
    private final SQLiteDataSource source;
    private final SqlSession session;
    private volatile @Nullable OpenFiles files;

    /** Opens a URI with SQLite's parameters. The folder is what users know the store by. */
    Sqlite(@Nullable Path folder, String uri, boolean readOnly) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(readOnly);
        // With a weaker mode, a power cut could undo a transaction that was confirmed to players.
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.enforceForeignKeys(true);
        config.setBusyTimeout((int) LOCK_WAIT.toMillis());
        // The driver otherwise runs a query after each insert.
        config.setGetGeneratedKeys(false);
        this.folder = folder;
        source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + uri);
        session = new SqliteSession(source.getConnection());
        BusyHandler.setHandler(session.connection, new Polling());
    }

    /** Makes the folder and the file if need be. */
    public static Sqlite in(Path folder) throws SQLException, StoreException {
        DataFolder.prepare(folder);
        return new Sqlite(folder, uriIn(folder), false);
    }

    /** As a URI, a question mark in a folder's name starts no parameters. */
    static String uriIn(Path folder) {
        return folder.resolve(DataFolder.FILE).toUri().toString();
    }

    /**
     * An in-memory store with its tables. It runs the scripts itself, in a millisecond or two; Flyway is far slower.
     */
    public static Sqlite inMemory() throws SQLException, IOException {
        Sqlite sqlite = new Sqlite(null, ":memory:", false);
        for (String migration : SchemaVersion.MIGRATIONS) {
            sqlite.run(SchemaVersion.script("sqlite", migration));
        }
        return sqlite;
    }

    /** The files may be deleted during the commit, so they are checked again after it. */
    @Override
    public <T> T write(Work<T> work) throws SQLException {
        T result = transaction("BEGIN IMMEDIATE", work::run);
        requireFiles();
        return result;
    }

    @Override
    public <T, E extends Exception> T read(Reading<T, E> work) throws SQLException, E {
        return transaction("BEGIN", work);
    }

    @Override
    public <T> T quickRead(Work<T> work) throws SQLException {
        return read(work::run);
    }

    /** Flyway has no lock on SQLite. */
    @Override
    public void migrate(Reading<?, StoreException> check) throws SQLException, IOException, StoreException {
        if (folder == null) {
            return;
        }
        synchronized (MIGRATING) {
            try (FileChannel lockFile = FileChannel.open(
                    folder.resolve("migration.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                lockFile.lock();
                long format = SchemaVersion.of(this);
                read(check);
                if (format < SchemaVersion.CURRENT) {
                    SchemaVersion.flyway("sqlite").dataSource(source).load().migrate();
                }
                // Readers and the writer then never wait for each other. A backup comes without this mode.
                run("PRAGMA journal_mode = WAL");
                // The first read in that mode opens the log.
                SchemaVersion.of(this);
                files = new OpenFiles(folder);
            }
        }
    }

    @Override
    public boolean isGone() {
        return missingFile().isPresent();
    }

    /** Copies one consistent snapshot, without blocking writers. */
    public synchronized void copyTo(Path emptyFile) throws SQLException {
        session.update("VACUUM INTO ?", emptyFile.toAbsolutePath().toUri().toString());
    }

    @Override
    public int writers() {
        return 1;
    }

    @Override
    public boolean isCausedByValues(SQLException failure) {
        return failure.getErrorCode() == SQLiteErrorCode.SQLITE_CONSTRAINT.code
                || failure.getErrorCode() == SQLiteErrorCode.SQLITE_TOOBIG.code;
    }

    @Override
    public synchronized void close() {
        try {
            session.connection.close();
        } catch (SQLException e) {
            LOG.warn("The store ({}) did not close cleanly: {}", this, e.getMessage());
        }
    }

    @Override
    public String toString() {
        return "SQLite in " + (folder == null ? "memory" : folder);
    }

    /**
     * Uses explicit statements, because the driver begins the next transaction as it commits, and so keeps the lock.
     */
    private synchronized <T, E extends Exception> T transaction(String begin, Reading<T, E> work)
            throws SQLException, E {
        requireFiles();
        boolean committed = false;
        try {
            session.update(begin);
            T result = work.run(session);
            session.update("COMMIT");
            committed = true;
            return result;
        } finally {
            if (!committed) {
                rollBack();
            }
        }
    }

    private Optional<Path> missingFile() {
        return Optional.ofNullable(files).flatMap(OpenFiles::missing);
    }

    private void requireFiles() throws SQLException {
        Optional<Path> missing = missingFile();
        if (missing.isPresent()) {
            throw new SQLException(missing.get() + " has been deleted, moved or replaced");
        }
    }

    private void rollBack() {
        try (session) {
            run("ROLLBACK");
        } catch (SQLException e) {
            LOG.debug("Nothing to roll back: the transaction never began, or SQLite has ended it", e);
        }
    }

    private synchronized void run(String script) throws SQLException {
        try (Statement statement = session.connection.createStatement()) {
            statement.executeUpdate(script);
        }
    }

    /** SQLite's own handler backs off to 100 ms, and so hardly ever finds the gap between a busy node's commits. */
    private static final class Polling extends BusyHandler {
        private static final long PAUSE_NS = 500_000;

        /** After this many polls the lock has been held longer than any commit takes, so polling slows down. */
        private static final int FAST_POLLS = 200;

        private static final long LONG_PAUSE_NS = 5_000_000;

        private long sinceNs;

        @Override
        protected int callback(int earlierCalls) {
            if (earlierCalls == 0) {
                sinceNs = System.nanoTime();
            }
            LockSupport.parkNanos(earlierCalls < FAST_POLLS ? PAUSE_NS : LONG_PAUSE_NS);
            return System.nanoTime() - sinceNs < LOCK_WAIT.toNanos() ? 1 : 0;
        }
    }

    private static final class SqliteSession extends SqlSession {
        SqliteSession(Connection connection) {
            super(connection);
        }

        /** A writer has the whole file already. */
        @Override
        public void lock(Collection<String> names) {}

        @Override
        public void lockFencingTable() {}

        @Override
        public void lockNode(long uid, boolean exclusive) {}

        @Override
        public boolean tryLockSweep() {
            return true;
        }

        @Override
        public List<Long> nextIds(String sequence, int count) throws SQLException {
            long last = number("UPDATE counters SET last = last + ? WHERE name = ? RETURNING last", count, sequence);
            return LongStream.rangeClosed(last - count + 1, last).boxed().toList();
        }

        @Override
        public void visitAny(String select, Collection<String> keys, Visitor visitor) throws SQLException {
            String query = select + " = ?";
            for (String key : keys) {
                visit(query, visitor, key);
            }
        }

        @Override
        public boolean hasTable(String name) throws SQLException {
            return exists("SELECT 1 FROM sqlite_schema WHERE name = ?", name);
        }
    }
}
