package dev.plesio.protocol.message;

import dev.plesio.protocol.v1.Wire;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A game's routes (message types) and kinds (entity types), as the welcome lists them. Immutable. */
public final class MessageRegistry {
    /** The registry of a world without a game. */
    public static final MessageRegistry EMPTY = new MessageRegistry(List.of(), List.of());

    private final List<Wire.Route> routes;
    private final List<Wire.Kind> kinds;
    private final Map<Integer, Wire.Route> byId = new HashMap<>();
    private final Map<String, Wire.Route> byName = new HashMap<>();
    private final Map<String, Double> viewRadiiM = new HashMap<>();

    public MessageRegistry(List<Wire.Route> routes, List<Wire.Kind> kinds) {
        this.routes = List.copyOf(routes);
        this.kinds = List.copyOf(kinds);
        for (Wire.Kind kind : kinds) {
            if (kind.getViewRadiusCm() > 0) {
                viewRadiiM.put(kind.getName(), kind.getViewRadiusCm() / 100.0);
            }
        }
        for (Wire.Route route : routes) {
            byId.put(route.getId(), route);
            byName.put(route.getName(), route);
        }
    }

    public List<Wire.Route> routes() {
        return routes;
    }

    public List<Wire.Kind> kinds() {
        return kinds;
    }

    public Optional<Wire.Route> route(int id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** The route of the message type with this full name. */
    public Optional<Wire.Route> route(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** The kind with this number. Numbers start at 1. */
    public Optional<Wire.Kind> kind(int number) {
        return number < 1 || number > kinds.size() ? Optional.empty() : Optional.of(kinds.get(number - 1));
    }

    /** The view radius of the kind with this name, or else the world's. */
    public double viewRadiusM(String kind, double ofWorldM) {
        Double radiusM = viewRadiiM.get(kind);
        return radiusM == null ? ofWorldM : radiusM;
    }

    public boolean isMinor(int route) {
        return route(route).filter(known -> !known.getImportant()).isPresent();
    }
}
