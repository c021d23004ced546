package dev.plesio.server.sql;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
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
final class Sqlite implements Engine {
    static final String FILE = "store.db";

    private static final Logger LOG = LoggerFactory.getLogger(Sqlite.class);
    private static final Duration LOCK_WAIT = Duration.ofSeconds(5);

    /** A file lock belongs to the whole process, so its threads must take turns by other means. */
    private static final Object MIGRATING = new Object();

    private final @Nullable Path folder;
    private final SQLiteDataSource source;
    private final Session session;

    private Sqlite(@Nullable Path folder) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        // With less, a power cut could undo a transaction that players were told of.
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.enforceForeignKeys(true);
        config.setBusyTimeout((int) LOCK_WAIT.toMillis());
        // The driver otherwise runs a query after each insert.
        config.setGetGeneratedKeys(false);
        this.folder = folder;
        source = new SQLiteDataSource(config);
        // As a URI, a question mark in a folder's name starts no parameters.
        source.setUrl("jdbc:sqlite:"
                + (folder == null ? ":memory:" : folder.resolve(FILE).toUri()));
        session = new SqliteSession(source.getConnection());
        BusyHandler.setHandler(session.connection, new Polling());
    }

    /** Makes the folder and the file if need be. */
    static Sqlite in(Path folder) throws SQLException, StoreException {
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
                // The secret in it signs tickets.
                if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
                }
            }
        } catch (IOException e) {
            String cause = e instanceof FileAlreadyExistsException
                    ? e.getMessage() + " is a file"
                    : e instanceof AccessDeniedException ? "no permission to write there" : e.getMessage();
            throw new StoreException("cannot make the store's folder " + folder + ": " + cause, e);
        }
        return new Sqlite(folder);
    }

    /** Has its tables already. Running the scripts takes a millisecond or two, which Flyway cannot match. */
    static Sqlite inMemory() throws SQLException, IOException {
        Sqlite sqlite = new Sqlite(null);
        for (String migration : Format.MIGRATIONS) {
            sqlite.run(Format.script("sqlite", migration));
        }
        return sqlite;
    }

    @Override
    public <T> T write(Work<T> work) throws SQLException {
        return transaction("BEGIN IMMEDIATE", work);
    }

    @Override
    public <T> T read(Work<T> work) throws SQLException {
        return transaction("BEGIN", work);
    }

    /** Flyway has no lock on SQLite. */
    @Override
    public void migrate() throws SQLException, IOException, StoreException {
        if (folder == null) {
            return;
        }
        synchronized (MIGRATING) {
            try (FileChannel turn = FileChannel.open(
                    folder.resolve("migration.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                turn.lock();
                if (Format.isBehind(this)) {
                    Format.flyway("sqlite").dataSource(source).load().migrate();
                }
                // Readers and the writer then never wait for each other. A backup comes without this mode.
                run("PRAGMA journal_mode = WAL");
            }
        }
    }

    @Override
    public int writers() {
        return 1;
    }

    @Override
    public boolean blamesValues(SQLException failure) {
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

    /** By hand, since the driver's own way begins the next transaction as it commits, and so never lets go. */
    private synchronized <T> T transaction(String begin, Work<T> work) throws SQLException {
        boolean committed = false;
        try {
            session.update(begin);
            T result = work.run(session);
            session.update("COMMIT");
            committed = true;
            return result;
        } finally {
            if (!committed) {
                abandon();
            }
        }
    }

    private void abandon() {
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

        private long sinceNs;

        @Override
        protected int callback(int earlierCalls) {
            if (earlierCalls == 0) {
                sinceNs = System.nanoTime();
            }
            LockSupport.parkNanos(PAUSE_NS);
            return System.nanoTime() - sinceNs < LOCK_WAIT.toNanos() ? 1 : 0;
        }
    }

    private static final class SqliteSession extends Session {
        SqliteSession(Connection connection) {
            super(connection);
        }

        /** A writer has the whole file already. */
        @Override
        void lock(Collection<String> names) {}

        @Override
        List<Long> draw(String sequence, int count) throws SQLException {
            long last = numbers("UPDATE counters SET last = last + ? WHERE name = ? RETURNING last", count, sequence)
                    .get(0);
            return LongStream.rangeClosed(last - count + 1, last).boxed().toList();
        }

        @Override
        void visitAny(String select, Collection<String> keys, Visitor visitor) throws SQLException {
            String query = select + " = ?";
            for (String key : keys) {
                visit(query, visitor, key);
            }
        }

        @Override
        boolean hasTable(String name) throws SQLException {
            return !numbers("SELECT 1 FROM sqlite_schema WHERE name = ?", name).isEmpty();
        }
    }
}
