package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.accounts.AccountQueries;
import java.util.List;
import java.util.stream.Stream;

/** The name that goes with a character's id in an answer. */
record CharacterName(String id, String name) {
    static List<CharacterName> of(List<AccountQueries.Listing> characters) {
        return characters.stream()
                .map(character -> new CharacterName(Long.toString(character.id()), character.name()))
                .toList();
    }

    /** For the key {@code characters}. It leaves out the ids that the store does not have. */
    static JsonNode lookUp(AccountQueries accountQueries, Stream<String> ids) throws StoreException {
        return Json.MAPPER.valueToTree(
                of(accountQueries.characters(ids.distinct().map(Long::valueOf).toList())));
    }
}
