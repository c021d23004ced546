package dev.plesio.server.admin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.server.sql.Directory;
import dev.plesio.server.sql.StoreException;
import java.util.List;
import java.util.stream.Stream;

/** The name that goes with a character's id in an answer. */
record CharacterName(String id, String name) {
    static List<CharacterName> of(List<Directory.Listing> characters) {
        return characters.stream()
                .map(character -> new CharacterName(Long.toString(character.id()), character.name()))
                .toList();
    }

    /** For the key {@code characters}. It leaves out the ids that the store does not have. */
    static JsonNode lookUp(Directory directory, Stream<String> ids) throws StoreException {
        return Json.MAPPER.valueToTree(
                of(directory.characters(ids.distinct().map(Long::valueOf).toList())));
    }
}
