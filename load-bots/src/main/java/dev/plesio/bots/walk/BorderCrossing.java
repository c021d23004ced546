package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneGrid;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * A place to cross zone borders: two waypoints (posts) on either side of a border, or four round a corner. Each can be
 * reached from the previous one, and lies beyond the hand-off margin of that one's zone.
 *
 * @param spread how far from a post, along each axis, a bot may aim
 */
public record BorderCrossing(List<Vec3> posts, Vec3 spread) {
    private static final double DEPTH_M = ZoneGrid.HANDOFF_MARGIN_M + 4;
    private static final double SPREAD_ACROSS_M = 2;
    private static final double SPREAD_ALONG_M = 10;
    private static final int WANTED = 256;
    private static final int MAX_DRAWS = 4_096;
    private static final int SEARCH_TILES = 1_000;

    /** Crossings all over the world, up to a third of them corners. Empty if no border can be crossed. */
    public static List<BorderCrossing> find(BotMap map, RandomGenerator random) {
        List<BorderCrossing> found = new ArrayList<>();
        for (int draw = 0; draw < MAX_DRAWS && found.size() < WANTED; draw++) {
            BorderCrossing crossing = near(map, map.ground().randomPoint(random), draw % 3);
            if (crossing.isWalkable(map)) {
                found.add(crossing);
            }
        }
        return List.copyOf(found);
    }

    static boolean handsOff(BotMap map, Vec3 from, Vec3 to) {
        ZoneGrid grid = map.world().grid();
        return grid.roomIn(grid.zoneAt(from), to) < 0;
    }

    private static BorderCrossing near(BotMap map, Vec3 point, int kind) {
        double zoneM = map.world().grid().zoneSizeM();
        double x = Math.rint(point.x() / zoneM) * zoneM;
        double y = Math.rint(point.y() / zoneM) * zoneM;
        return switch (kind) {
            case 0 ->
                onTiles(
                        map,
                        Vec3.of(SPREAD_ACROSS_M, SPREAD_ALONG_M),
                        List.of(Vec3.of(x - DEPTH_M, point.y()), Vec3.of(x + DEPTH_M, point.y())));
            case 1 ->
                onTiles(
                        map,
                        Vec3.of(SPREAD_ALONG_M, SPREAD_ACROSS_M),
                        List.of(Vec3.of(point.x(), y - DEPTH_M), Vec3.of(point.x(), y + DEPTH_M)));
            default ->
                onTiles(
                        map,
                        Vec3.of(SPREAD_ACROSS_M, SPREAD_ACROSS_M),
                        List.of(
                                Vec3.of(x - DEPTH_M, y - DEPTH_M),
                                Vec3.of(x + DEPTH_M, y - DEPTH_M),
                                Vec3.of(x + DEPTH_M, y + DEPTH_M),
                                Vec3.of(x - DEPTH_M, y + DEPTH_M)));
        };
    }

    private static BorderCrossing onTiles(BotMap map, Vec3 spread, List<Vec3> posts) {
        return new BorderCrossing(posts.stream().map(map::tileCentreAt).toList(), spread);
    }

    private boolean isWalkable(BotMap map) {
        if (!posts.stream().allMatch(map.ground()::contains)) {
            return false;
        }
        for (int i = 0; i < posts.size(); i++) {
            Vec3 from = posts.get(i);
            Vec3 to = posts.get((i + 1) % posts.size());
            if (!handsOff(map, from, to)
                    || map.waypoints(from, to, SEARCH_TILES).isEmpty()) {
                return false;
            }
        }
        return true;
    }
}
