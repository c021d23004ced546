package dev.plesio.server.sql;

import dev.plesio.server.settings.StoreSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;

/**
 * What an operator can ask of a store. Each call sees it as it was at one moment, and is safe while nodes run. None
 * makes, migrates or changes a store.
 */
public final class Inspection {
    private Inspection() {}

    public static Audit check(StoreSettings settings) throws StoreException {
        try (Engine engine = existing(settings)) {
            requireStore(engine);
            return engine.read(Auditor::run);
        } catch (SQLException e) {
            throw Database.failure("read", settings, e);
        }
    }

    /**
     * Gives the last transactions with an id below {@code before}.
     *
     * @param holder {@code character:ID}, {@code group:KIND/NAME} or {@code item:ID}; or {@code account:NAME} or
     *     {@code guest:NAME} for one that has a single character
     */
    public static History history(StoreSettings settings, String holder, long before, int limit) throws StoreException {
        try (Engine engine = existing(settings)) {
            requireStore(engine);
            return engine.read(session -> new Historian(session).read(holder, before, limit));
        } catch (SQLException e) {
            throw Database.failure("read", settings, e);
        }
    }

    /** Copies a SQLite store into a folder that has none, and returns the size of the copy in bytes. */
    public static long backUp(StoreSettings settings, Path folder) throws StoreException {
        if (!settings.url().isEmpty()) {
            throw new StoreException("only a SQLite store is backed up this way, and this is " + settings
                    + ". Use pg_dump --format=custom --schema=" + Postgres.SCHEMA + " --file=FILE DATABASE");
        }
        try (Sqlite sqlite = Sqlite.forReading(settings.data())) {
            requireStore(sqlite);
            return DataFolder.fill(folder, sqlite::copyTo);
        } catch (SQLException | IOException e) {
            throw Database.failure("back up", settings, e);
        }
    }

    private static Engine existing(StoreSettings settings) throws SQLException, StoreException {
        return settings.url().isEmpty() ? Sqlite.forReading(settings.data()) : new Postgres(settings);
    }

    private static void requireStore(Engine engine) throws SQLException, StoreException {
        if (Format.of(engine) == 0) {
            throw StoreException.none(engine);
        }
    }
}
