package dev.plesio.server.sql.dialect;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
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

    private final Path folder;
    private final SqlSession session;
    private volatile OpenFiles files = OpenFiles.NONE;
    private volatile @Nullable LivenessFile liveness;

    /** Opens a URI with SQLite's parameters. The folder is what users know the store by. */
    Sqlite(Path folder, String uri, boolean readOnly) throws SQLException {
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
    static Sqlite in(Path folder) throws SQLException {
        DataFolder.prepare(folder);
        return new Sqlite(folder, uriIn(folder), false);
    }

    /** As a URI, a question mark in a folder's name starts no parameters. */
    static String uriIn(Path folder) {
        return folder.resolve(DataFolder.FILE).toUri().toString();
    }

    /** An empty database, which needs no {@link #migrate}, since no other node can reach it. */
    public static Sqlite inMemory() throws SQLException {
        return new Sqlite(Path.of("memory"), ":memory:", false);
    }

    /** The files may be deleted during the commit, so they are checked again after it. */
    @Override
    public <T> T write(Work<T> work) throws SQLException {
        T result = transaction("BEGIN IMMEDIATE", work);
        files.require();
        return result;
    }

    @Override
    public <T> T quickRead(Work<T> work) throws SQLException {
        return transaction("BEGIN", work);
    }

    /** A lock file makes nodes take turns, since a migration may outlast the wait for the database's own lock. */
    @Override
    public void migrate(Work<?> migration) throws SQLException, IOException {
        synchronized (MIGRATING) {
            try (FileChannel lockFile = FileChannel.open(
                    folder.resolve("migration.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                lockFile.lock();
                write(migration);
                // Readers and the writer then never wait for each other. A backup comes without this mode.
                session.runScript("PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = " + CHECKPOINT_PAGES);
                // The first read in that mode opens the log.
                quickRead(SqlSession::tables);
                files = OpenFiles.in(folder);
            }
        }
    }

    @Override
    public void holdLivenessLock(long uid) throws IOException {
        liveness = new LivenessFile(folder, uid);
    }

    @Override
    public boolean isLivenessLockHeld(long uid) throws IOException {
        return Objects.requireNonNull(liveness).isHeld(uid);
    }

    @Override
    public boolean isGone() {
        return files.missing().isPresent();
    }

    /** Copies one consistent snapshot, without blocking writers. */
    public synchronized int copyTo(Path emptyFile) throws SQLException {
        return session.update(
                "VACUUM INTO ?", emptyFile.toAbsolutePath().toUri().toString());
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
            if (liveness != null) {
                liveness.release();
            }
        } catch (SQLException | IOException e) {
            LOG.warn("The store ({}) did not close cleanly: {}", this, e.getMessage());
        }
    }

    @Override
    public String toString() {
        return "SQLite in " + folder;
    }

    /**
     * Uses explicit statements, because the driver begins the next transaction as it commits, and so keeps the lock.
     */
    private synchronized <T> T transaction(String begin, Work<T> work) throws SQLException {
        files.require();
        try {
            session.update(begin);
            T result = work.run(session);
            session.update("COMMIT");
            return result;
        } catch (Throwable failure) {
            try (session) {
                session.runScript("ROLLBACK");
            } catch (SQLException e) {
                LOG.debug("Nothing to roll back: the transaction never began, or SQLite has ended it", e);
            }
            throw failure;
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
            super(connection, "sqlite", "(SELECT value AS wanted FROM json_each(?))");
        }

        @Override
        public List<Long> nextIds(String sequence, int count) throws SQLException {
            long last = number("UPDATE counters SET last = last + ? WHERE name = ? RETURNING last", count, sequence);
            return LongStream.rangeClosed(last - count + 1, last).boxed().toList();
        }

        @Override
        public List<String> tables() throws SQLException {
            return texts("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'");
        }
    }
}
