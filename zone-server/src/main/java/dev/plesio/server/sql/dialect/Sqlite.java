package dev.plesio.server.sql.dialect;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.plesio.server.sql.SchemaVersion;
import dev.plesio.server.sql.StoreException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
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
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** One connection to a file that the nodes of a host share, or to memory. One process writes at a time. */
public final class Sqlite implements SqlDialect {
    private static final Logger LOG = LoggerFactory.getLogger(Sqlite.class);
    private static final Duration LOCK_WAIT = Duration.ofSeconds(5);

    private static final int CACHE_KIB = 16 << 10;

    /** A checkpoint copies a page once, however often the log has it, so a longer log saves writes. */
    private static final int CHECKPOINT_PAGES = 8_000;

    /** A file lock belongs to the whole process, so its threads must take turns by other means. */
    private static final Object MIGRATING = new Object();

    private final @Nullable Path folder;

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
        config.setCacheSize(-CACHE_KIB);
        // The driver locks the connection for each call already.
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);

        this.folder = folder;
        session = new SqliteSession(config.createConnection("jdbc:sqlite:" + uri));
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

    /** An in-memory store with its tables. */
    public static Sqlite inMemory() throws SQLException {
        Sqlite sqlite = new Sqlite(null, ":memory:", false);
        sqlite.upgrade(0);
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

    /** A lock file makes nodes take turns, since a migration may outlast the wait for the database's own lock. */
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
                    upgrade(format);
                }
                // Readers and the writer then never wait for each other. A backup comes without this mode.
                run("PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = " + CHECKPOINT_PAGES);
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

    private void upgrade(long format) throws SQLException {
        write(session -> SchemaVersion.upgrade(session, "sqlite", format));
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
        session.runScript(script);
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

        /** The cross join fixes the order of the loops, and needs no temporary index as {@code IN} would. */
        @Override
        String selectAny(String columns, String table, String by) {
            return "SELECT " + columns + " FROM (SELECT value AS wanted FROM json_each(?)) CROSS JOIN " + table + " ON "
                    + by + " = wanted";
        }

        @Override
        Object asOneValue(Collection<String> keys) {
            StringBuilder json = new StringBuilder();
            for (String key : keys) {
                json.append(json.isEmpty() ? "[\"" : "\",\"");
                JsonStringEncoder.getInstance().quoteAsString(key, json);
            }
            return json.append("\"]").toString();
        }

        @Override
        public List<String> tables() throws SQLException {
            return texts("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'");
        }
    }
}
