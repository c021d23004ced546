package dev.plesio.server.sql.world;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.server.core.persistence.store.Area;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.saves.v1.Saves;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** The saved doors of one world, and the areas in which a first-start rule has run or that are pinned. */
record GroundTables(SqlSession session, WorldKey world) {
    /** No door is larger, so its first tile is no further than this from its zone. */
    private static final int DOOR_TILES = 32;

    private static final String AREA = "min_x, min_y, max_x, max_y";
    private static final String OVERLAPS = " WHERE world = ? AND min_x < ? AND max_x > ? AND min_y < ? AND max_y > ?";
    private static final String DOORS = """
            SELECT x, y, width, height, blocked FROM doors
            WHERE world = ? AND x BETWEEN ? AND ? AND y BETWEEN ? AND ? ORDER BY saved, x, y, width, height""";
    private static final String SET_DOOR = """
            INSERT INTO doors (world, x, y, width, height, blocked, saved) VALUES (?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (world, x, y, width, height) DO UPDATE SET blocked = excluded.blocked, saved = excluded.saved""";
    private static final String ADD_FIRST_START =
            "INSERT INTO first_starts (world, " + AREA + ", name) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
    private static final String ADD_PIN =
            "INSERT INTO pins (world, " + AREA + ") VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
    private static final String DELETE_PIN =
            "DELETE FROM pins WHERE world = ? AND min_x = ? AND min_y = ? AND max_x = ? AND max_y = ?";

    static List<Result.Pin> allPins(SqlSession session) throws SQLException {
        return session.list(
                "SELECT " + AREA + ", world FROM pins ORDER BY world, " + AREA,
                row -> new Result.Pin(WorldKey.parse(row.getString(5)), areaOf(row)));
    }

    void save(Saves.Zone saved, long timeMs) throws SQLException {
        long number = SequenceNumbers.before(timeMs);
        for (Saves.Zone.Door door : saved.getDoorsList()) {
            session.defer(
                    SET_DOOR,
                    world.toString(),
                    door.getX(),
                    door.getY(),
                    door.getWidth(),
                    door.getHeight(),
                    door.getBlocked() ? 1 : 0,
                    number++);
        }
        Area area = Area.of(saved.getArea());
        for (String name : saved.getFirstStartsList()) {
            session.defer(ADD_FIRST_START, world.toString(), area.minX(), area.minY(), area.maxX(), area.maxY(), name);
        }
        if (saved.hasPinned()) {
            setPinned(area, saved.getPinned());
        }
    }

    /** Those that may belong to the area, oldest first, since a later door overrides an earlier one that it overlaps. */
    List<Patch> doorsAround(Area area, double tileSizeM) throws SQLException {
        session.flush();
        return session.list(
                DOORS,
                row -> new Patch(row.getInt(1), row.getInt(2), row.getInt(3), row.getInt(4), row.getInt(5) != 0),
                world.toString(),
                (long) Math.floor(area.minX() / tileSizeM) - DOOR_TILES,
                (long) Math.ceil(area.maxX() / tileSizeM),
                (long) Math.floor(area.minY() / tileSizeM) - DOOR_TILES,
                (long) Math.ceil(area.maxY() / tileSizeM));
    }

    List<Result.FirstStart> firstStartsIn(Area area) throws SQLException {
        return session.list(
                "SELECT " + AREA + ", name FROM first_starts" + OVERLAPS,
                row -> new Result.FirstStart(row.getString(5), areaOf(row)),
                world.toString(),
                area.maxX(),
                area.minX(),
                area.maxY(),
                area.minY());
    }

    List<Area> pinsIn(Area area) throws SQLException {
        List<Area> near = session.list(
                "SELECT " + AREA + " FROM pins" + OVERLAPS,
                GroundTables::areaOf,
                world.toString(),
                area.maxX(),
                area.minX(),
                area.maxY(),
                area.minY());
        return near.stream().filter(area::overlaps).toList();
    }

    /** A pin from a larger zone size keeps the ground that lies outside this zone. */
    private void setPinned(Area area, boolean pinned) throws SQLException {
        for (Area old : pinsIn(area)) {
            update(DELETE_PIN, old);
            for (Area rest : old.minus(area)) {
                update(ADD_PIN, rest);
            }
        }
        if (pinned) {
            update(ADD_PIN, area);
        }
    }

    private void update(String statement, Area area) throws SQLException {
        session.update(statement, world.toString(), area.minX(), area.minY(), area.maxX(), area.maxY());
    }

    private static Area areaOf(ResultSet row) throws SQLException {
        return new Area(row.getDouble(1), row.getDouble(2), row.getDouble(3), row.getDouble(4));
    }
}
