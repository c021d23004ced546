package dev.plesio.server.maps;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Notices what a Tiled map's author probably did not intend. */
final class Warnings {
    private static final int MAX_LISTED = 12;
    private static final Pattern LIKELY_COLLISION = Pattern.compile(
            "col+i[sdz]|kollis|block|wall|obstac|obstruct|solid|barrier|bound|impass|(no.?|un)walk|hitbox|physic");

    private final List<String> warnings = new ArrayList<>();
    private final Set<String> offsetLayers = new LinkedHashSet<>();

    List<String> list() {
        List<String> all = new ArrayList<>(warnings);
        if (!offsetLayers.isEmpty()) {
            all.add("tile layers block where their cells are in the grid, but these are drawn half a tile or more"
                    + " away: " + quoted(List.copyOf(offsetLayers)) + "; clear their offsets");
        }
        return all;
    }

    void checkProjection(Projection projection) {
        if (projection.isStaggered()) {
            warnings.add("this map is " + projection.orientation()
                    + ", but the world lays its columns and rows out as squares, so distances differ from Tiled's");
        }
    }

    /** For a tile layer that blocks. */
    void checkOffset(Layer layer, Projection projection) {
        if (Math.abs(layer.offsetX()) >= projection.stepX() / 2
                || Math.abs(layer.offsetY()) >= projection.stepY() / 2) {
            offsetLayers.add(layer.name());
        }
    }

    void checkLayers(List<Layer> layers, MapOptions options, Terrain terrain) {
        List<String> names = layers.stream().map(Layer::name).distinct().toList();
        Set<String> keys = names.stream().map(Layer::key).collect(Collectors.toSet());
        for (String wanted : options.collisionLayers()) {
            if (!keys.contains(Layer.key(wanted))) {
                warnings.add("world.collision-layers names " + Printable.quote(wanted)
                        + ", but the map has no such tile or object layer; it has " + quoted(names));
            }
        }
        if (terrain.isFlat()) {
            warnings.add("nothing blocks in this map" + advice(names));
        } else if (terrain.blockedBits().cardinality() == terrain.width() * terrain.height()) {
            warnings.add("every tile blocks; if the collision layer paints open ground with its tileset's first tile,"
                    + " use --first-tile-walkable");
        }
    }

    void checkSpawnPoints(List<Place> places, SpawnPlaces chosen, Terrain terrain) {
        for (String wanted : chosen.missingFrom(places)) {
            warnings.add("world.spawn-places names " + Printable.quote(wanted)
                    + ", but no object of the map has that name or class; \"plesio map\" lists the places");
        }
        List<Place> unusable = places.stream()
                .filter(place -> chosen.includes(place) && !terrain.isOpen(place.centre()))
                .toList();
        for (Place place : unusable.subList(0, Math.min(unusable.size(), MAX_LISTED))) {
            Tile tile = terrain.tileOf(place.centre());
            warnings.add("the spawn point " + Printable.quote(place.name().isBlank() ? place.type() : place.name())
                    + " at tile " + tile.x() + "," + tile.y() + " is "
                    + (terrain.contains(place.centre()) ? "on a blocked tile" : "off the map") + ", and is not used");
        }
        if (unusable.size() > MAX_LISTED) {
            warnings.add((unusable.size() - MAX_LISTED) + " more spawn points are not on open ground");
        }
    }

    private static String advice(List<String> names) {
        List<String> likely = names.stream()
                .filter(name -> LIKELY_COLLISION.matcher(Layer.key(name)).find())
                .toList();
        if (likely.isEmpty()) {
            return "; name a layer \"collision\", or list the layers that block in world.collision-layers. It has "
                    + quoted(names);
        }
        return "; to make the likely layers block, set world.collision-layers=[" + quoted(likely) + "]";
    }

    private static String quoted(List<String> names) {
        if (names.isEmpty()) {
            return "none";
        }
        return names.stream().limit(MAX_LISTED).map(Printable::quote).collect(Collectors.joining(", "))
                + (names.size() > MAX_LISTED ? " and " + (names.size() - MAX_LISTED) + " more" : "");
    }
}
