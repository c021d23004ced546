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
import java.nio.file.Files;
import java.nio.file.Path;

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
        return read(settings, session -> new LedgerQueries(session, before, limit).read(holder));
    }

    /** Copies a SQLite store into a folder that has none, and returns the size of the copy in bytes. */
    public static long backUp(StoreSettings settings, Path folder) throws StoreException {
        if (!settings.url().isEmpty()) {
            throw new StoreException("only a SQLite store is backed up this way, and this is " + settings
                    + ". Use pg_dump --format=custom --schema=" + Postgres.SCHEMA + " --file=FILE DATABASE");
        }
        // Check first, so that no backup folder is created for a store that does not exist.
        read(settings, session -> true);
        // An earlier attempt at reading may have filled the file.
        DataFolder.Contents copy =
                file -> SqliteReader.read(settings.data(), store -> store.copyTo(Files.write(file, new byte[0])));
        return StoreException.attempt("back up", settings, () -> DataFolder.fill(folder, copy));
    }

    private static <T> T read(StoreSettings settings, SqlDialect.Work<T> work) throws StoreException {
        SqlDialect.Work<T> checked = session -> {
            if (SchemaVersion.of(session, settings) == 0) {
                throw StoreException.none(settings);
            }
            return work.run(session);
        };
        return StoreException.attempt(
                "read",
                settings,
                () -> settings.url().isEmpty()
                        ? SqliteReader.read(settings.data(), store -> store.quickRead(checked))
                        : Postgres.read(settings, checked));
    }
}
