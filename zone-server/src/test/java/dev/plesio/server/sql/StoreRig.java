package dev.plesio.server.sql;

import dev.plesio.server.postgres.TestPostgres;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.fencing.FencingTable;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Where a store is, or will be: a folder, or the URL of a database. Closing it closes all that was opened here. */
public final class StoreRig implements AutoCloseable {
    public enum Kind {
        SQLITE,
        POSTGRESQL;

        /** Has no store in it yet. */
        public StoreRig in(Path folder) {
            return new StoreRig(
                    this,
                    this == SQLITE
                            ? folder.resolve(UUID.randomUUID().toString()).toString()
                            : TestPostgres.shared().newDatabase());
        }
    }

    private final Kind kind;
    private final String address;
    private final List<Database> opened = new ArrayList<>();

    public StoreRig(Kind kind, String address) {
        this.kind = kind;
        this.address = address;
    }

    /** The setting that gives a node this store. */
    public String assignment() {
        return (kind == Kind.SQLITE ? "store.data=" : "store.url=") + address;
    }

    public StoreSettings settings() throws SettingsException {
        return Settings.readStore(null, List.of("store.url=", "store.password=", assignment()));
    }

    public String address() {
        return address;
    }

    /** As one more node would. Any thread may call it. */
    public Database open() throws StoreException, SettingsException {
        Database database = Database.open(settings());
        synchronized (opened) {
            opened.add(database);
        }
        return database;
    }

    /** Runs SQL directly, bypassing the store. */
    public void tamper(String sql) throws SQLException {
        String url = kind == Kind.SQLITE ? "jdbc:sqlite:" + address + "/store.db" : address + "&currentSchema=plesio";
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        }
    }

    /** Makes every write of every node fail at once, until {@link #makeAvailable}. */
    public void makeUnavailable() throws SQLException {
        tamper("ALTER TABLE commit_counts RENAME TO away");
    }

    public void makeAvailable() throws SQLException {
        tamper("ALTER TABLE away RENAME TO commit_counts");
    }

    /** Opens the store for a node that is in the fencing table. */
    public Database openAs(long uid) throws StoreException, SettingsException {
        Database database = open();
        FencingTable.register(settings(), uid, "node:" + uid).close();
        database.writeAs(uid);
        return database;
    }

    @Override
    public void close() {
        opened.forEach(Database::close);
        opened.clear();
    }
}
