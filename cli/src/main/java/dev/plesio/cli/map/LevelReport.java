package dev.plesio.cli.map;

import static dev.plesio.cli.map.MapCommand.rounded;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.plesio.cli.options.BadInput;
import dev.plesio.game.Place;
import dev.plesio.protocol.level.Bounds3;
import dev.plesio.protocol.level.FloorFollower;
import dev.plesio.protocol.terrain.Geometry;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.input.Printable;
import dev.plesio.server.maps.level.LevelMap;
import dev.plesio.server.maps.level.LevelPicture;
import dev.plesio.server.maps.navigation.NavigationMesh;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What {@code plesio map} shows of a 3D level. */
final class LevelReport {
    private static final String POINT = "(N),(N),(N)";
    private static final Pattern ROUTE =
            Pattern.compile((POINT + ":" + POINT).replace("N", "[-+]?(?:\\d{1,9}(?:\\.\\d*)?|\\.\\d+)"));

    private static final int PICTURE_PX = 1024;
    private static final int PLACE = 0x2F7FD1;
    private static final int SPAWN = 0x1FA25A;
    private static final int ROUTE_COLOUR = 0xE0432F;

    /** A picture with a route shows at least this much round it, in metres. */
    private static final double ROUTE_MARGIN_M = 100;

    private final LevelMap map;
    private final Bounds3 bounds;
    private final Geometry.@Nullable Path route;

    /** The route's ends are as the user typed them, or null for no route. */
    LevelReport(LevelMap map, @Nullable String routeEnds) {
        this.map = map;
        this.bounds = map.geometry().shape().triangles().bounds();
        this.route = routeEnds == null ? null : findRoute(routeEnds);
    }

    /** Why the route that was asked for is missing, or null. */
    @Nullable
    String whyNoRoute() {
        if (route == null || !route.points().isEmpty()) {
            return null;
        }
        return route.reachedLimit()
                ? "it would have over " + FloorFollower.MAX_WAYPOINTS + " waypoints"
                : "no walk without a jump joins the two points";
    }

    void draw(Path file) {
        Bounds3 area = Bounds3.around(bounds.low(), bounds.high(), 1);
        List<Vec3> points = route == null ? List.of() : route.points();
        if (!points.isEmpty()) {
            Bounds3 walked = Bounds3.EMPTY;
            for (Vec3 point : points) {
                walked = walked.including(point);
            }
            area = new Bounds3(
                    Math.max(area.minX(), walked.minX() - ROUTE_MARGIN_M),
                    Math.max(area.minY(), walked.minY() - ROUTE_MARGIN_M),
                    area.minZ(),
                    Math.min(area.maxX(), walked.maxX() + ROUTE_MARGIN_M),
                    Math.min(area.maxY(), walked.maxY() + ROUTE_MARGIN_M),
                    area.maxZ());
        }
        LevelPicture picture = new LevelPicture(map.geometry(), area, PICTURE_PX);
        map.places().forEach(place -> picture.mark(place.centre(), 7, map.isSpawnPoint(place) ? SPAWN : PLACE));
        picture.line(points, 3, ROUTE_COLOUR);
        try (OutputStream bytes = new BufferedOutputStream(Files.newOutputStream(file))) {
            picture.writePng(bytes);
        } catch (IOException problem) {
            throw new BadInput(new MapException(file + ": cannot write the picture", problem));
        }
    }

    void print(String name, PrintWriter out) {
        NavigationMesh mesh = map.navigation();
        out.println("Map          " + name + " (" + map.format() + ")");
        out.println("Size         " + show(bounds.size(), " x ") + " m");
        out.println("Bounds       " + show(bounds.low(), ",") + " to " + show(bounds.high(), ","));
        out.println("Collision    " + map.geometry().shape().triangles().count() + " triangles, of " + map.collision());
        out.println("Navigation   " + mesh.polygons() + " polygons in " + mesh.tiles() + " tiles, "
                + (mesh.wasCached() ? "from the cache" : "just built") + "; the largest connected part has "
                + Math.round(mesh.largestAreaM2()) + " square metres");
        out.println("Places       " + map.places().size() + " (spawn points: "
                + map.places().stream().filter(map::isSpawnPoint).count() + ")");
        for (Place place : map.places()) {
            Vec3 size = new Vec3(place.widthM(), place.heightM(), place.verticalM());
            out.println("  " + MapCommand.title(place) + " at " + show(place.centre(), ",")
                    + (size.equals(Vec3.ZERO) ? "" : ", " + show(size, " x ") + " m")
                    + (map.isSpawnPoint(place) ? ", a spawn point" : ""));
            place.properties().forEach((key, value) -> out.println("    " + Printable.escape(key + " = " + value)));
        }
        if (route != null && !route.points().isEmpty()) {
            out.println("Route        " + rounded(lengthOf(route), 2) + " m long, in "
                    + (route.points().size() - 1) + " legs");
        }
    }

    void write(JsonGenerator report) throws IOException {
        report.writeStartObject();
        report.writeStringField("format", map.format());
        report.writeFieldName("low_m");
        write(bounds.low(), report);
        report.writeFieldName("high_m");
        write(bounds.high(), report);
        report.writeNumberField("triangles", map.geometry().shape().triangles().count());
        report.writeObjectFieldStart("navigation");
        report.writeNumberField("tiles", map.navigation().tiles());
        report.writeNumberField("polygons", map.navigation().polygons());
        report.writeNumberField("largest_area_m2", map.navigation().largestAreaM2());
        report.writeBooleanField("cached", map.navigation().wasCached());
        report.writeEndObject();
        report.writeArrayFieldStart("places");
        for (Place place : map.places()) {
            write(place, report);
        }
        report.writeEndArray();
        MapCommand.writeTexts("warnings", map.warnings(), report);
        if (route != null && route.points().isEmpty()) {
            report.writeNullField("route_length");
        } else if (route != null) {
            report.writeNumberField("route_length", lengthOf(route));
            report.writeArrayFieldStart("route");
            for (Vec3 point : route.points()) {
                write(point, report);
            }
            report.writeEndArray();
        }
        report.writeEndObject();
    }

    private void write(Place place, JsonGenerator report) throws IOException {
        report.writeStartObject();
        report.writeStringField("name", place.name());
        report.writeStringField("type", place.type());
        report.writeNumberField("x_m", place.centre().x());
        report.writeNumberField("y_m", place.centre().y());
        report.writeNumberField("z_m", place.centre().z());
        report.writeNumberField("width_m", place.widthM());
        report.writeNumberField("height_m", place.heightM());
        report.writeNumberField("vertical_m", place.verticalM());
        report.writeBooleanField("spawn", map.isSpawnPoint(place));
        report.writeObjectFieldStart("properties");
        for (Map.Entry<String, String> property : place.properties().entrySet()) {
            report.writeStringField(property.getKey(), property.getValue());
        }
        report.writeEndObject();
        report.writeEndObject();
    }

    private static void write(Vec3 point, JsonGenerator report) throws IOException {
        report.writeArray(new double[] {point.x(), point.y(), point.z()}, 0, 3);
    }

    private Geometry.Path findRoute(String ends) {
        Matcher numbers = ROUTE.matcher(ends.replace(" ", ""));
        if (!numbers.matches()) {
            throw new BadInput("in a 3D level --route takes two points in metres, with height last, as in"
                    + " 3,4.5,0:40,12,2.5, not " + Printable.escape(ends));
        }
        return map.geometry().findPath(end("start", numbers, 1), end("end", numbers, 4), Integer.MAX_VALUE);
    }

    private Vec3 end(String role, Matcher numbers, int first) {
        Vec3 point = new Vec3(
                Double.parseDouble(numbers.group(first)),
                Double.parseDouble(numbers.group(first + 1)),
                Double.parseDouble(numbers.group(first + 2)));
        if (!map.navigation().isNear(point)) {
            double floor = map.geometry().floorUnder(new Vec3(point.x(), point.y(), bounds.maxZ()));
            throw new BadInput("the route's " + role + " " + show(point, ",")
                    + " is not near ground that can be walked on"
                    + (Double.isFinite(floor) ? "; the highest surface there is at " + rounded(floor, 2) + " m" : "")
                    + ". A point is the file's X, Z and Y.");
        }
        return map.geometry().onFloor(point);
    }

    private static double lengthOf(Geometry.Path path) {
        double length = 0;
        for (int i = 1; i < path.points().size(); i++) {
            length += path.points().get(i - 1).distanceTo(path.points().get(i));
        }
        return length;
    }

    private static String show(Vec3 point, String between) {
        return rounded(point.x(), 2) + between + rounded(point.y(), 2) + between + rounded(point.z(), 2);
    }
}
