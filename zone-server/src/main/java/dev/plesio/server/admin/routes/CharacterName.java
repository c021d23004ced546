package dev.plesio.server.admin.routes;

import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.accounts.AccountQueries;
import java.util.List;
import java.util.stream.Stream;

/** A character's id and name, as listed under {@code characters} in an answer. */
record CharacterName(String id, String name) {
    static List<CharacterName> of(List<AccountQueries.Listing> characters) {
        return characters.stream()
                .map(character -> new CharacterName(Long.toString(character.id()), character.name()))
                .toList();
    }

    /** Looks up the names for these ids, and leaves out any that the store does not have. */
    static List<CharacterName> lookUp(AccountQueries accountQueries, Stream<String> ids) throws StoreException {
        return of(accountQueries.characters(ids.distinct().map(Long::valueOf).toList()));
    }
}
