package dev.plesio.server.admin.routes;

import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.cluster.actors.ActorInspector;
import dev.plesio.server.http.Reply;
import java.util.List;

/** Lists the zone and player actors on this node, which are what its loss would interrupt. It asks no other node. */
public record PlacementRoute(AdminContext node) {
    public Reply list() {
        record Zone(String world, int column, int row) {}
        record Placement(List<Zone> zones, List<String> players) {}
        ActorInspector inspector = node.cluster().inspector();
        return Json.ok(new Placement(
                inspector.zoneKeys().stream()
                        .map(key -> new Zone(key.world().toString(), key.column(), key.row()))
                        .toList(),
                inspector.playerIds()));
    }
}
