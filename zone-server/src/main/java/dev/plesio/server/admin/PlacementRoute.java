package dev.plesio.server.admin;

import dev.plesio.server.cluster.Inspector;
import dev.plesio.server.http.Reply;
import java.util.List;

/** The zones and Players that run on this node, which are what its loss would interrupt. It asks no other node. */
record PlacementRoute(Premises node) {
    Reply list() {
        record Zone(String world, int column, int row) {}
        record Placement(List<Zone> zones, List<String> players) {}
        Inspector inspector = node.membership().inspector();
        return Json.ok(new Placement(
                inspector.zoneKeys().stream()
                        .map(key -> new Zone(key.world().toString(), key.column(), key.row()))
                        .toList(),
                inspector.playerIds()));
    }
}
