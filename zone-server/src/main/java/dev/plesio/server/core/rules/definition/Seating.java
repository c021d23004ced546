package dev.plesio.server.core.rules.definition;

import static dev.plesio.server.core.rules.definition.DefinitionException.require;

import dev.plesio.game.Kind;
import dev.plesio.game.Ride;
import dev.plesio.game.Subject;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The seats of one kind of entity, and its rules for rides. It changes only during {@code Game.define}. */
public final class Seating {
    private static final int MAX_SEATS = 64;
    private static final int MAX_NAME_CHARACTERS = 32;
    private static final int MAX_OFFSET_M = 32;

    public final List<Kind.Handler<Subject, Ride>> mountRules = new ArrayList<>();
    public final List<Kind.Handler<Subject, Ride>> dismountRules = new ArrayList<>();
    public final List<Kind.Handler<Subject, String>> refusalRules = new ArrayList<>();

    private final Map<String, Vec3> offsets = new LinkedHashMap<>();

    void add(String kind, String name, Vec3 offset) {
        String seat = "the seat \"" + name + "\" of " + kind;
        require(
                !name.isEmpty() && name.length() <= MAX_NAME_CHARACTERS,
                seat + " must have a name of 1 to " + MAX_NAME_CHARACTERS + " characters");
        require(
                offset.distanceTo(Vec3.ZERO) <= MAX_OFFSET_M,
                seat + " is at " + offset + ", but must be within " + MAX_OFFSET_M + " m");
        require(!offsets.containsKey(name), seat + " is declared twice");
        require(offsets.size() < MAX_SEATS, kind + " has more than " + MAX_SEATS + " seats");
        offsets.put(
                name,
                Centimetres.toMetres(
                        Centimetres.of(offset.x()), Centimetres.of(offset.y()), Centimetres.of(offset.z())));
    }

    public boolean hasSeats() {
        return !offsets.isEmpty();
    }

    public Set<String> names() {
        return offsets.keySet();
    }

    /** Null if the kind has no such seat. */
    public @Nullable Vec3 offsetOf(String name) {
        return offsets.get(name);
    }
}
