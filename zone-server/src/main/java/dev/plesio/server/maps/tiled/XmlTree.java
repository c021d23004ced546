package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.input.Limit;
import dev.plesio.server.maps.input.MapLimits;
import dev.plesio.server.maps.input.SourceText;
import java.io.IOException;
import java.util.MissingResourceException;
import javax.xml.XMLConstants;
import javax.xml.stream.Location;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Parses a TMX, TSX or TX file into elements. A DOCTYPE is accepted, and nothing in it is read or fetched. */
record XmlTree(SourceText text, XMLStreamReader xml) {
    static Element parse(SourceText text) throws IOException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        // Tile data then arrives in small pieces, and is never in memory as characters.
        factory.setProperty(XMLInputFactory.IS_COALESCING, false);
        try {
            Element document = new Element("document", text.file(), 1);
            new XmlTree(text, factory.createXMLStreamReader(text)).readContent(document, 0);
            return document.children().get(0);
        } catch (MissingResourceException problem) {
            // The JDK lacks the text of its own message for a bad character in a DOCTYPE.
            throw text.refuse(0, "broken XML: the DOCTYPE is not valid; remove it");
        } catch (XMLStreamException problem) {
            if (problem.getNestedException() instanceof IOException failure) {
                throw failure;
            }
            Location at = problem.getLocation();
            String cause = String.valueOf(problem.getMessage()).replaceFirst("(?s)^ParseError.*?Message: ", "");
            throw text.refuse(at == null ? 0 : at.getLineNumber(), "broken XML: " + cause);
        }
    }

    private void readContent(Element parent, int depth) throws XMLStreamException {
        if (depth > MapLimits.MAX_DEPTH) {
            throw parent.refuse("this is nested over " + MapLimits.MAX_DEPTH + " levels deep; flatten the groups");
        }
        boolean holdsCells = parent.tag().equals("data") || parent.tag().equals("chunk");
        // A property of several lines has them as its content, in place of the attribute.
        StringBuilder value = parent.tag().equals("property") ? new StringBuilder() : null;
        while (true) {
            text.endValue();
            switch (xml.next()) {
                case XMLStreamConstants.START_ELEMENT -> {
                    text.countName(xml.getLocalName(), parent);
                    for (int i = 0; i < xml.getAttributeCount(); i++) {
                        text.countName(xml.getAttributeLocalName(i), parent);
                    }
                    boolean isCell = holdsCells && xml.getLocalName().equals("tile");
                    readContent(isCell ? addCell(parent) : addChild(parent), depth + 1);
                }
                case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> {
                    if (holdsCells) {
                        parent.cells().append(xml.getText());
                    } else if (value != null && value.append(xml.getText()).length() > SourceText.MAX_VALUE_CHARS) {
                        throw parent.refuse("one value is over " + (SourceText.MAX_VALUE_CHARS >> 20) + " MB long");
                    }
                }
                case XMLStreamConstants.END_ELEMENT, XMLStreamConstants.END_DOCUMENT -> {
                    if (value != null && parent.children().isEmpty()) {
                        parent.put("value", value.toString());
                    }
                    return;
                }
                case XMLStreamConstants.PROCESSING_INSTRUCTION -> text.countName(xml.getPITarget(), parent);
                default -> text.limits().spend(Limit.VALUES, 1, parent);
            }
        }
    }

    /** A cell gets no element of its own, so this returns {@code data}. */
    private Element addCell(Element data) {
        String gid = xml.getAttributeValue(null, "gid");
        text.limits().spend(Limit.VALUES, xml.getAttributeCount() - (gid == null ? 0 : 1), data);
        data.cells().appendCell(gid == null ? "0" : gid);
        return data;
    }

    private Element addChild(Element parent) {
        Element child = text.newElement(xml.getLocalName(), xml.getLocation().getLineNumber());
        text.limits().spend(Limit.VALUES, xml.getAttributeCount(), child);
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            child.put(xml.getAttributeLocalName(i), xml.getAttributeValue(i));
        }
        parent.add(child);
        return child;
    }
}
