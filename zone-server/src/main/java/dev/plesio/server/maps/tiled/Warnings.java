package dev.plesio.server.maps.tiled;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.server.maps.Convention;
import dev.plesio.server.maps.TileLayout;
import dev.plesio.server.maps.input.Printable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Collects warnings about what a Tiled map's author probably did not intend. */
final class Warnings {
    private static final int MAX_LISTED = 12;
    private static final int MAX_WARNINGS = 100;
    private static final Pattern LIKELY_COLLISION = Pattern.compile(
            "col+i[sdz]|kollis|block|wall|obstac|obstruct|solid|barrier|bound|impass|(no.?|un)walk|hitbox|physic");

    private final List<String> warnings = new ArrayList<>();
    private final Set<String> layerNames = new LinkedHashSet<>();

    List<String> list() {
        return warnings;
    }

    void add(String warning) {
        if (warnings.size() < MAX_WARNINGS) {
            warnings.add(warning);
        }
    }

    /** Warns of the maps of a world that are not aligned with its tile grid. */
    void checkPositions(List<String> offGrid) {
        if (!offGrid.isEmpty()) {
            warnings.add(
                    "these maps are not a whole number of tiles from the world's origin, so their tiles block up to"
                            + " half a tile from where they are drawn: " + quoted(offGrid) + "; snap them to the grid");
        }
    }

    void noteLayer(String name) {
        layerNames.add(name);
    }

    void checkLayers(List<String> collisionLayers, List<Convention> conventions, Terrain terrain) {
        for (String wanted : collisionLayers) {
            if (layerNames.stream().map(Layer::key).noneMatch(Layer.key(wanted)::equals)) {
                warnings.add("world.collision-layers names " + Printable.quote(wanted)
                        + ", but the map has no such layer or group; it has " + quoted(layerNames));
            }
        }
        if (conventions.isEmpty()) {
            warnings.add("nothing blocks in this map" + advice());
        } else if (terrain.blockedBits().cardinality() == terrain.width() * terrain.height()) {
            warnings.add("every tile blocks; if the collision layer paints open ground with its tileset's first tile,"
                    + " use --first-tile-walkable");
        }
    }

    void checkSpawnPoints(List<Place> places, SpawnPlaces chosen, Terrain terrain, TileLayout tiles) {
        for (String wanted : chosen.missingFrom(places)) {
            warnings.add("world.spawn-places names " + Printable.quote(wanted)
                    + ", but no object of the map has that name or class; \"plesio map\" lists the places");
        }
        List<Place> unusable = places.stream()
                .filter(place -> chosen.includes(place) && !terrain.isOpen(place.centre()))
                .toList();
        for (Place place : unusable.subList(0, Math.min(unusable.size(), MAX_LISTED))) {
            Tile tile = tiles.tileOf(place.centre());
            warnings.add("the spawn point " + Printable.quote(place.name().isBlank() ? place.type() : place.name())
                    + " at tile " + tile.x() + "," + tile.y() + " is "
                    + (tiles.contains(tile) ? "on a blocked tile" : "off the map") + ", and is not used");
        }
        if (unusable.size() > MAX_LISTED) {
            warnings.add((unusable.size() - MAX_LISTED) + " more spawn points are not on open ground");
        }
    }

    private String advice() {
        List<String> likely = layerNames.stream()
                .filter(name -> LIKELY_COLLISION.matcher(Layer.key(name)).find())
                .toList();
        if (likely.isEmpty()) {
            return "; name a layer \"collision\", or list the layers that block in world.collision-layers. It has "
                    + quoted(layerNames);
        }
        return "; to make the likely layers block, set world.collision-layers=[" + quoted(likely) + "]";
    }

    private static String quoted(Collection<String> names) {
        if (names.isEmpty()) {
            return "none";
        }
        return names.stream().limit(MAX_LISTED).map(Printable::quote).collect(Collectors.joining(", "))
                + (names.size() > MAX_LISTED ? " and " + (names.size() - MAX_LISTED) + " more" : "");
    }
}
