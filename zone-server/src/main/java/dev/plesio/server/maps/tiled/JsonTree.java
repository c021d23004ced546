package dev.plesio.server.maps.tiled;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.input.Limit;
import dev.plesio.server.maps.input.MapLimits;
import dev.plesio.server.maps.input.Printable;
import dev.plesio.server.maps.input.SourceText;
import java.io.IOException;

/**
 * Parses a Tiled JSON map, tileset, template, world or project into the same elements as its XML form. It streams,
 * because Jackson's own tree has no line numbers, and would take a node for every cell.
 */
final class JsonTree {
    /** Field names are not interned, because a file could fill that table with names of its own. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private final SourceText text;
    private final JsonParser json;
    private String kindByField = "";

    private JsonTree(SourceText text, JsonParser json) {
        this.text = text;
        this.json = json;
    }

    static Element parse(SourceText text) throws IOException {
        try (JsonParser json = FACTORY.createParser(text)) {
            return new JsonTree(text, json).readRoot();
        }
    }

    private Element readRoot() throws IOException {
        try {
            next();
            Element root = readObject("document");
            if (json.nextToken() != null) {
                throw refuse("broken JSON: there is more after the closing brace");
            }
            root.retag(kindOf(root));
            return root;
        } catch (JsonEOFException problem) {
            throw refuse("broken JSON: the file ends too early");
        } catch (JsonProcessingException problem) {
            String cause = problem.getOriginalMessage().replaceFirst("(?s)( \\(for \\w+ starting at|: enable `).*", "");
            throw refuse("broken JSON: " + cause);
        }
    }

    /** Tiled needs no type in a world or a project, and wrote none in any file before 1.0. */
    private String kindOf(Element root) {
        if (!kindByField.isEmpty() && !root.has("tilewidth")) {
            return kindByField;
        }
        if (root.has("type")) {
            return root.text("type");
        }
        if (root.has("width") && root.has("height")) {
            return "map";
        }
        return root.has("tilewidth") ? "tileset" : root.child("object") != null ? "template" : "document";
    }

    private Element readObject(String tag) throws IOException {
        expect(JsonToken.START_OBJECT, "an object for this " + tag);
        Element element = newElement(tag);
        while (next() != JsonToken.END_OBJECT) {
            String field = json.currentName();
            if (next() != JsonToken.VALUE_NULL && !(tag.equals("document") && readRootField(element, field))) {
                readField(element, field);
            }
        }
        if (tag.equals("layer") && element.has("type") && !element.text("type").equals("tilelayer")) {
            element.retag(element.text("type"));
        }
        return element;
    }

    /** Reads a field that tells what kind of file this is. Returns whether it was one. */
    private boolean readRootField(Element root, String field) throws IOException {
        switch (field) {
            case "__header__", "jsonVersion", "layerInstances" -> throw MapException.ldtk(text.file());
            case "maps" -> readList(root, "map");
            case "patterns" -> readList(root, "pattern");
            case "propertyTypes" -> readList(root, "propertytype");
            case "folders" -> skipValue();
            default -> {
                return false;
            }
        }
        kindByField = field.equals("maps") || field.equals("patterns") ? "world" : "project";
        return true;
    }

    private void readField(Element element, String field) throws IOException {
        switch (field) {
            case "layers" -> readList(element, "layer");
            case "tilesets" -> readList(element, "tileset");
            case "objects" -> readList(element, "object");
            case "chunks" -> readList(element, "chunk");
            case "object", "objectgroup", "tileset", "tileoffset", "grid" -> element.add(readObject(field));
            case "tiles", "tileproperties" -> readTiles(element, field);
            case "properties", "members" -> element.add(readProperties());
            case "propertyType" -> readAttribute(element, "propertytype");
            case "value" -> readValue(element);
            case "polygon", "polyline" -> element.add(readPoints(field));
            case "data" -> readCells(element.cells());
            case "ellipse", "capsule", "point", "text" -> {
                if (json.currentToken() != JsonToken.VALUE_FALSE) {
                    element.add(newElement(field));
                }
                skipValue();
            }
            default -> readAttribute(element, field);
        }
    }

    private void readAttribute(Element element, String name) throws IOException {
        if (json.currentToken().isScalarValue()) {
            text.limits().spend(Limit.VALUES, 1, element);
            element.put(text.countName(name, element), json.getText());
        }
        skipValue();
    }

    private void readList(Element parent, String tag) throws IOException {
        expect(JsonToken.START_ARRAY, "a list of " + tag + "s");
        while (next() != JsonToken.END_ARRAY) {
            parent.add(readObject(tag));
        }
    }

    /** Before Tiled 1.2, tiles were keyed by their id, and their properties were kept apart from them. */
    private void readTiles(Element tileset, String field) throws IOException {
        if (!json.isExpectedStartObjectToken()) {
            readList(tileset, "tile");
            return;
        }
        while (next() != JsonToken.END_OBJECT) {
            String id = json.currentName();
            next();
            Element tile = field.equals("tiles") ? readObject("tile") : newElement("tile");
            if (field.equals("tileproperties")) {
                tile.add(readProperties());
            }
            tile.put("id", id);
            tileset.add(tile);
        }
    }

    /** A list of name and value since Tiled 1.2, and a plain object before, as the members of a class still are. */
    private Element readProperties() throws IOException {
        Element properties = newElement("properties");
        if (!json.isExpectedStartObjectToken()) {
            readList(properties, "property");
            return properties;
        }
        while (next() != JsonToken.END_OBJECT) {
            Element property = newElement("property");
            property.put("name", json.currentName());
            next();
            readValue(property);
            properties.add(property);
        }
        return properties;
    }

    private void readValue(Element property) throws IOException {
        if (json.isExpectedStartObjectToken()) {
            property.add(readProperties());
        } else if (json.isExpectedStartArrayToken()) {
            property.put("type", "list");
            skipValue();
        } else if (json.currentToken() != JsonToken.VALUE_NULL) {
            readAttribute(property, "value");
        }
    }

    private Element readPoints(String tag) throws IOException {
        expect(JsonToken.START_ARRAY, "a list of points");
        Element shape = newElement(tag);
        StringBuilder points = new StringBuilder();
        while (next() != JsonToken.END_ARRAY) {
            Element point = readObject("point");
            points.append(point.number("x", 0) + "," + point.number("y", 0) + " ");
        }
        shape.put("points", points.toString());
        return shape;
    }

    private void readCells(CellText cells) throws IOException {
        if (json.currentToken() == JsonToken.VALUE_STRING) {
            cells.append(json.getText());
            return;
        }
        expect(JsonToken.START_ARRAY, "a list of tile ids, or base64 text");
        while (next() != JsonToken.END_ARRAY) {
            String gid = json.getText();
            // Scripts that rewrite a map may spell 7 as 7.0.
            boolean hasPoint = gid.endsWith(".0");
            expect(hasPoint ? JsonToken.VALUE_NUMBER_FLOAT : JsonToken.VALUE_NUMBER_INT, "a tile id");
            cells.appendCell(hasPoint ? gid.substring(0, gid.length() - 2) : gid);
        }
    }

    /** The parser's own {@code skipChildren} would count all that it skips as one long value. */
    private void skipValue() throws IOException {
        int outside = depth() - (json.currentToken().isStructStart() ? 1 : 0);
        while (depth() > outside) {
            next();
        }
    }

    /** Never null, because the parser throws if the file ends inside the root object. */
    private JsonToken next() throws IOException {
        // Each level of a map is an object and the list that it is in.
        if (depth() > 2 * MapLimits.MAX_DEPTH) {
            throw refuse("this is nested over " + MapLimits.MAX_DEPTH + " levels deep; flatten the groups");
        }
        text.endValue();
        return json.nextToken();
    }

    private int depth() {
        return json.getParsingContext().getNestingDepth();
    }

    private void expect(JsonToken token, String what) throws IOException {
        if (json.currentToken() != token) {
            throw refuse("expected " + what + ", but found " + Printable.quote(json.getText()));
        }
    }

    private Element newElement(String tag) {
        return text.newElement(tag, json.currentLocation().getLineNr());
    }

    private MapException refuse(String problem) {
        return text.refuse(json.currentLocation().getLineNr(), problem);
    }
}
