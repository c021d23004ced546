package dev.plesio.server.sql.world;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.persistence.store.Area;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.saves.v1.Saves;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns the saves of formats 1 and 2, which had one row for each zone, into rows by position. It follows the SQL
 * migrations, since it needs the zone size and any final saves that an older node has left on disk.
 */
public final class ZoneSaveMigration {
    private static final Logger LOG = LoggerFactory.getLogger(ZoneSaveMigration.class);

    /** A range, so that the primary key finds them. A semicolon follows the colon in ASCII. */
    private static final String OLD_SAVES = """
            SELECT owner FROM saves WHERE owner > 'zone:' AND owner < 'zone;' AND data IS NOT NULL ORDER BY owner""";

    private ZoneSaveMigration() {}

    /** Each zone is one transaction, so this is safe to interrupt, and several nodes may run it at once. */
    public static void run(Database database, double zoneSizeM) throws StoreException {
        for (String owner : database.quickRead(session -> session.texts(OLD_SAVES))) {
            database.write(session -> convert(session, new Owner(owner), zoneSizeM));
        }
    }

    private static boolean convert(SqlSession session, Owner owner, double zoneSizeM) throws SQLException {
        session.lock(List.of(owner.key()));
        Optional<byte[]> data = session.first(
                "SELECT data FROM saves WHERE owner = ? AND data IS NOT NULL", row -> row.getBytes(1), owner.key());
        if (data.isEmpty()) {
            return false;
        }
        ZoneKey zone = ZoneKey.parse(owner.name());
        Saves.Zone old;
        try {
            old = Saves.Zone.parseFrom(data.get());
        } catch (InvalidProtocolBufferException e) {
            LOG.error(
                    "The save of {} is damaged. It is left as it is, and its NPCs and doors are missing", owner.key());
            return false;
        }
        // Of two entries for one door, the first counted.
        Map<Saves.Zone.Door, Saves.Zone.Door> doors = new LinkedHashMap<>();
        old.getDoorsList()
                .forEach(door ->
                        doors.putIfAbsent(door.toBuilder().clearBlocked().build(), door));
        Saves.Zone saved = old.toBuilder()
                .clearDoors()
                .addAllDoors(doors.values())
                .setArea(Area.of(zone, zoneSizeM).toSave())
                .build();
        WorldTables tables = new WorldTables(session);
        tables.apply(zone.world(), saved, 0);
        tables.load().write();
        session.flush();
        // No epoch is higher, so an old final save that turns up later is reported as lost, and undoes nothing.
        session.update("UPDATE saves SET data = NULL, epoch = ? WHERE owner = ?", Long.MAX_VALUE, owner.key());
        return true;
    }
}
