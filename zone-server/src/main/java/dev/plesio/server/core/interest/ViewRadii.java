package dev.plesio.server.core.interest;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/** The distances at which a game's kinds come into view. Kinds with the same radius share a layer of the {@link SpatialGrid}. */
final class ViewRadii {
    /** By the kind's number. */
    private final int[] layers;

    /** By layer, shortest first. */
    private final double[] radiiM;

    private final int farZones;

    ViewRadii(WorldInfo world, List<Wire.Kind> kinds) {
        double usualM = world.viewRadiusM();
        double[] byKind = DoubleStream.concat(
                        DoubleStream.of(usualM),
                        kinds.stream()
                                .mapToInt(Wire.Kind::getViewRadiusCm)
                                .mapToDouble(cm -> cm == 0 ? usualM : Centimetres.toMetres(cm)))
                .toArray();
        this.radiiM = Arrays.stream(byKind).distinct().sorted().toArray();
        this.layers = Arrays.stream(byKind)
                .mapToInt(radiusM -> Arrays.binarySearch(radiiM, radiusM))
                .toArray();
        this.farZones = (int)
                Math.ceil((radiiM[radiiM.length - 1] - usualM) / world.grid().zoneSizeM());
    }

    int layerCount() {
        return radiiM.length;
    }

    /** It reads the state only if the kinds differ in their radius. A kind of another version of the game has the usual one. */
    int layerOf(StateVersions state) {
        int kind = radiiM.length == 1 ? 0 : state.kind();
        return layers[kind < layers.length ? kind : 0];
    }

    double radiusM(int layer) {
        return radiiM[layer];
    }

    double shortestM() {
        return radiiM[0];
    }

    /** How many zones beyond its local list a player may see an entity in. Zero if no kind is seen from afar. */
    int farZones() {
        return farZones;
    }
}
