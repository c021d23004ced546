package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.input.MapLimits;
import dev.plesio.server.maps.input.SourceText;
import java.io.IOException;
import java.util.HashSet;
import java.util.MissingResourceException;
import java.util.Objects;
import java.util.Set;
import javax.xml.XMLConstants;
import javax.xml.stream.Location;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Parses a TMX, TSX or TX file into elements. A DOCTYPE is accepted, and nothing in it is read or fetched. */
final class XmlTree {
    /** Tiled uses about a hundred element and attribute names. The parser keeps every name that it meets. */
    private static final int MAX_NAMES = 1000;

    private final SourceText text;
    private final XMLStreamReader xml;
    private final MapLimits limits;
    private final Set<String> names = new HashSet<>();

    private XmlTree(SourceText text, XMLStreamReader xml, MapLimits limits) {
        this.text = text;
        this.xml = xml;
        this.limits = limits;
    }

    static Element parse(SourceText text, MapLimits limits) throws IOException, MapException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        // Tile data then arrives in small pieces, and is never in memory as characters.
        factory.setProperty(XMLInputFactory.IS_COALESCING, false);
        try {
            Element document = new Element("document", text.file(), 1);
            new XmlTree(text, factory.createXMLStreamReader(text), limits).readContent(document, 0);
            return document.children().get(0);
        } catch (MissingResourceException problem) {
            // The JDK lacks the text of its own message for a bad character in a DOCTYPE.
            throw new MapException(text.file().toString(), "broken XML: the DOCTYPE is not valid; remove it", problem);
        } catch (XMLStreamException problem) {
            if (problem.getNestedException() instanceof IOException failure) {
                throw failure;
            }
            Location at = problem.getLocation();
            String message = Objects.requireNonNullElse(problem.getMessage(), "");
            throw new MapException(
                    text.file() + (at == null || at.getLineNumber() < 1 ? "" : ", line " + at.getLineNumber()),
                    "broken XML: " + message.replaceFirst("(?s)^ParseError.*?Message: ", ""),
                    problem);
        }
    }

    private void readContent(Element parent, int depth) throws XMLStreamException, MapException {
        MapLimits.checkDepth(depth, parent);
        boolean holdsCells = parent.tag().equals("data") || parent.tag().equals("chunk");
        // A property of several lines has them as its content, in place of the attribute.
        StringBuilder value = parent.tag().equals("property") ? new StringBuilder() : null;
        while (true) {
            text.endValue();
            switch (xml.next()) {
                case XMLStreamConstants.START_ELEMENT -> {
                    countName(xml.getLocalName(), parent);
                    for (int i = 0; i < xml.getAttributeCount(); i++) {
                        countName(xml.getAttributeLocalName(i), parent);
                    }
                    if (holdsCells && xml.getLocalName().equals("tile")) {
                        readCell(parent, depth);
                    } else {
                        readChild(parent, depth);
                    }
                }
                case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> {
                    if (holdsCells) {
                        parent.cells().append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
                    } else if (value != null) {
                        appendText(value, parent);
                    }
                }
                case XMLStreamConstants.END_ELEMENT, XMLStreamConstants.END_DOCUMENT -> {
                    if (value != null && parent.children().isEmpty()) {
                        parent.put("value", value.toString());
                    }
                    return;
                }
                case XMLStreamConstants.PROCESSING_INSTRUCTION -> countName(xml.getPITarget(), parent);
                default -> limits.spendValues(1, parent);
            }
        }
    }

    private void appendText(StringBuilder value, Element property) throws MapException {
        value.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
        if (value.length() > SourceText.MAX_VALUE_CHARS) {
            throw property.refuse("one value is over " + (SourceText.MAX_VALUE_CHARS >> 20) + " MB long");
        }
    }

    private void countName(String name, Element at) throws MapException {
        if (names.add(name) && names.size() > MAX_NAMES) {
            throw at.refuse("not a Tiled file: it has over " + MAX_NAMES + " kinds of element and attribute");
        }
    }

    private void readCell(Element data, int depth) throws XMLStreamException, MapException {
        String gid = xml.getAttributeValue(null, "gid");
        limits.spendValues(xml.getAttributeCount() - (gid == null ? 0 : 1), data);
        data.cells().appendCell(gid == null ? "0" : gid);
        readContent(data, depth + 1);
    }

    private void readChild(Element parent, int depth) throws XMLStreamException, MapException {
        Element child =
                new Element(xml.getLocalName(), text.file(), xml.getLocation().getLineNumber());
        limits.spendElement(child);
        limits.spendValues(xml.getAttributeCount(), child);
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            child.put(xml.getAttributeLocalName(i), xml.getAttributeValue(i));
        }
        parent.add(child);
        readContent(child, depth + 1);
    }
}
