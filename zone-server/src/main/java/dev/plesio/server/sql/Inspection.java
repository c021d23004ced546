package dev.plesio.server.sql;

import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.dialect.DataFolder;
import dev.plesio.server.sql.dialect.Postgres;
import dev.plesio.server.sql.dialect.SqlDialect;
import dev.plesio.server.sql.dialect.SqliteReader;
import dev.plesio.server.sql.inventory.LedgerAudit;
import dev.plesio.server.sql.inventory.LedgerAuditor;
import dev.plesio.server.sql.inventory.LedgerHistory;
import dev.plesio.server.sql.inventory.LedgerQueries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/**
 * The read-only operations of {@code plesio store}. Each call sees one consistent snapshot, and is safe while nodes
 * run. None creates, migrates or changes a store, or needs to write to its folder.
 */
public final class Inspection {
    private Inspection() {}

    public static LedgerAudit check(StoreSettings settings) throws StoreException {
        return read(settings, LedgerAuditor::run);
    }

    /**
     * Returns the latest transactions with an id below {@code before}.
     *
     * @param holder {@code character:ID}, {@code group:KIND/NAME} or {@code item:ID}; or {@code account:NAME} or
     *     {@code guest:NAME} for one that has a single character
     */
    public static LedgerHistory history(StoreSettings settings, String holder, long before, int limit)
            throws StoreException {
        return read(settings, session -> new LedgerQueries(session).read(holder, before, limit));
    }

    /** Copies a SQLite store into a folder that has none, and returns the size of the copy in bytes. */
    public static long backUp(StoreSettings settings, Path folder) throws StoreException {
        if (!settings.url().isEmpty()) {
            throw new StoreException("only a SQLite store is backed up this way, and this is " + settings
                    + ". Use pg_dump --format=custom --schema=" + Postgres.SCHEMA + " --file=FILE DATABASE");
        }
        // Check first, so that no backup folder is created for a store that does not exist.
        read(settings, session -> true);
        try {
            return DataFolder.fill(folder, file -> copy(settings, file));
        } catch (IOException e) {
            throw StoreException.cannot("back up", settings, e);
        }
    }

    private static void copy(StoreSettings settings, Path file) throws IOException, StoreException {
        try {
            SqliteReader.read(settings.data(), store -> {
                // An earlier attempt may have filled it.
                store.copyTo(Files.write(file, new byte[0]));
                return file;
            });
        } catch (SQLException e) {
            throw StoreException.cannot("back up", settings, e);
        }
    }

    private static <T> T read(StoreSettings settings, SqlDialect.Reading<T, StoreException> work)
            throws StoreException {
        try {
            if (settings.url().isEmpty()) {
                return SqliteReader.read(settings.data(), store -> read(store, work));
            }
            try (SqlDialect store = new Postgres(settings, true)) {
                return read(store, work);
            }
        } catch (SQLException | IOException e) {
            throw StoreException.cannot("read", settings, e);
        }
    }

    private static <T> T read(SqlDialect dialect, SqlDialect.Reading<T, StoreException> work)
            throws SQLException, StoreException {
        if (SchemaVersion.of(dialect) == 0) {
            throw StoreException.none(dialect);
        }
        return dialect.read(work);
    }
}
