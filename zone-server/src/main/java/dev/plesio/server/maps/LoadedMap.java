package dev.plesio.server.maps;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import java.util.List;

/** What a world needs of a map file, whether that holds tiles or a 3D level. */
public interface LoadedMap {
    Terrain terrain();

    List<Place> places();

    /** What is likely a mistake in the map or the settings, written for users. */
    List<String> warnings();
}
