package dev.plesio.server.maps.tiled;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.input.MapLimits;
import dev.plesio.server.maps.input.Printable;
import dev.plesio.server.maps.input.SourceText;
import java.io.IOException;

/** Parses a Tiled JSON map, tileset, template, world or project into the same elements as its XML form. */
final class JsonTree {
    /** Field names are not interned, because a file could fill that table with names of its own. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private final SourceText text;
    private final JsonParser json;
    private final MapLimits limits;
    private int depth;
    private String kindByField = "";

    private JsonTree(SourceText text, JsonParser json, MapLimits limits) {
        this.text = text;
        this.json = json;
        this.limits = limits;
    }

    static Element parse(SourceText text, MapLimits limits) throws IOException, MapException {
        try (JsonParser json = FACTORY.createParser(text)) {
            return new JsonTree(text, json, limits).readRoot();
        }
    }

    private Element readRoot() throws IOException, MapException {
        try {
            next();
            Element root = readObject("document");
            if (json.nextToken() != null) {
                throw refuse("broken JSON: there is more after the closing brace");
            }
            root.retag(kindOf(root));
            return root;
        } catch (JsonEOFException problem) {
            throw new MapException(where(), "broken JSON: the file ends too early", problem);
        } catch (JsonProcessingException problem) {
            String cause = problem.getOriginalMessage().replaceFirst("(?s)( \\(for \\w+ starting at|: enable `).*", "");
            throw new MapException(where(), "broken JSON: " + cause, problem);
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

    private Element readObject(String tag) throws IOException, MapException {
        expect(JsonToken.START_OBJECT, "an object for this " + tag);
        Element element = newElement(tag);
        MapLimits.checkDepth(++depth, element);
        while (next() != JsonToken.END_OBJECT) {
            String field = json.currentName();
            if (next() != JsonToken.VALUE_NULL) {
                if (depth == 1) {
                    readRootField(element, field);
                } else {
                    readField(element, field);
                }
            }
        }
        depth--;
        if (tag.equals("layer") && element.has("type") && !element.text("type").equals("tilelayer")) {
            element.retag(element.text("type"));
        }
        return element;
    }

    private void readRootField(Element root, String field) throws IOException, MapException {
        switch (field) {
            case "__header__", "jsonVersion", "layerInstances" -> throw MapException.ldtk(text.file());
            case "maps", "patterns" -> {
                kindByField = "world";
                readList(root, field.equals("maps") ? "map" : "pattern");
            }
            case "propertyTypes" -> {
                kindByField = "project";
                readList(root, "propertytype");
            }
            case "folders" -> {
                kindByField = "project";
                skipValue();
            }
            default -> readField(root, field);
        }
    }

    private void readField(Element element, String field) throws IOException, MapException {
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

    private void readAttribute(Element element, String name) throws IOException, MapException {
        if (json.currentToken().isScalarValue()) {
            limits.spendValues(1, element);
            element.put(name, json.getText());
        }
        skipValue();
    }

    private void readList(Element parent, String tag) throws IOException, MapException {
        expect(JsonToken.START_ARRAY, "a list of " + tag + "s");
        while (next() != JsonToken.END_ARRAY) {
            parent.add(readObject(tag));
        }
    }

    /** Before Tiled 1.2, tiles were keyed by their id, and their properties were kept apart from them. */
    private void readTiles(Element tileset, String field) throws IOException, MapException {
        if (json.currentToken() != JsonToken.START_OBJECT) {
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
    private Element readProperties() throws IOException, MapException {
        Element properties = newElement("properties");
        if (json.currentToken() != JsonToken.START_OBJECT) {
            readList(properties, "property");
            return properties;
        }
        MapLimits.checkDepth(++depth, properties);
        while (next() != JsonToken.END_OBJECT) {
            Element property = newElement("property");
            property.put("name", json.currentName());
            next();
            readValue(property);
            properties.add(property);
        }
        depth--;
        return properties;
    }

    private void readValue(Element property) throws IOException, MapException {
        if (json.currentToken() == JsonToken.START_OBJECT) {
            property.add(readProperties());
        } else if (json.currentToken() == JsonToken.START_ARRAY) {
            property.put("type", "list");
            skipValue();
        } else if (json.currentToken() != JsonToken.VALUE_NULL) {
            readAttribute(property, "value");
        }
    }

    private Element readPoints(String tag) throws IOException, MapException {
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

    private void readCells(CellText cells) throws IOException, MapException {
        if (json.currentToken() == JsonToken.VALUE_STRING) {
            cells.append(json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
            return;
        }
        expect(JsonToken.START_ARRAY, "a list of tile ids, or base64 text");
        while (next() != JsonToken.END_ARRAY) {
            // Scripts that rewrite a map may spell 7 as 7.0.
            if (json.currentToken() == JsonToken.VALUE_NUMBER_FLOAT
                    && json.getText().endsWith(".0")) {
                cells.appendCell(json.getText().substring(0, json.getTextLength() - 2));
            } else {
                expect(JsonToken.VALUE_NUMBER_INT, "a tile id");
                cells.appendCell(json.getText());
            }
        }
    }

    private void skipValue() throws IOException, MapException {
        int open = json.currentToken().isStructStart() ? 1 : 0;
        while (open > 0) {
            JsonToken token = next();
            open += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            if (open > MapLimits.MAX_DEPTH) {
                throw refuse("this is nested over " + MapLimits.MAX_DEPTH + " levels deep");
            }
        }
    }

    /** Never null, because the parser throws if the file ends inside the root object. */
    private JsonToken next() throws IOException {
        text.endValue();
        return json.nextToken();
    }

    private void expect(JsonToken token, String what) throws IOException, MapException {
        if (json.currentToken() != token) {
            throw refuse("expected " + what + ", but found " + Printable.quote(json.getText()));
        }
    }

    private Element newElement(String tag) throws MapException {
        Element element = new Element(tag, text.file(), json.currentLocation().getLineNr());
        limits.spendElement(element);
        return element;
    }

    private String where() {
        return text.file() + ", line " + json.currentLocation().getLineNr();
    }

    private MapException refuse(String problem) {
        return new MapException(where(), problem);
    }
}
