package dev.plesio.server.sql.accounts;

import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Maintains the index by which an operator searches for characters. A character's terms are its name and its account's
 * name, from each word onwards, without case or accents: "Dark Élf" gives DARK ELF and ELF. Java computes the terms,
 * because the two databases would not agree on them.
 */
public final class SearchTerms {
    private static final int MAX_WORDS = 8;

    /** The most terms that one character has. */
    static final int MAX_TERMS = 2 * MAX_WORDS;

    /** Far below what a key of PostgreSQL's indexes may take. */
    private static final int MAX_CODE_POINTS = 64;

    private static final String UNINDEXED =
            "SELECT id, account, name FROM search_terms JOIN characters ON id = character_id WHERE term = '' LIMIT 1000";

    /**
     * A word starts at the start of the text, after a separator, at a capital after a small letter, and at a number.
     */
    private static final Pattern WORD_START =
            Pattern.compile("^|(?<![\\p{L}\\p{M}\\p{N}])[\\p{L}\\p{N}]|(?<=\\p{Ll})\\p{Lu}|(?<=\\p{L})\\p{N}");

    private static final Pattern ACCENTS_AND_INVISIBLES = Pattern.compile("[\\p{InCombiningDiacriticalMarks}\\p{Cf}]");

    private SearchTerms() {}

    /** Removes case and accents, as in the terms. */
    static String fold(String text) {
        String plain = ACCENTS_AND_INVISIBLES
                .matcher(Normalizer.normalize(text, Normalizer.Form.NFKD))
                .replaceAll("");
        // Upper case comes last, because it has only one form of sigma, and turns a sharp s into SS.
        int[] points = plain.toLowerCase(Locale.ROOT)
                .toUpperCase(Locale.ROOT)
                .codePoints()
                .limit(MAX_CODE_POINTS)
                .toArray();
        return new String(points, 0, points.length);
    }

    /** Defers adding a new character's terms, which are deleted with it. The account is spelt as in the tables. */
    static void add(SqlSession session, long character, String account, String name) throws SQLException {
        for (String term : of(account, name)) {
            session.defer("INSERT INTO search_terms (term, character_id) VALUES (?, ?)", term, character);
        }
    }

    /** Replaces the empty term of some characters from format 1 with their real terms. Returns how many. */
    public static int fillInSome(SqlSession session) throws SQLException {
        // Nodes that start together take turns.
        session.lock(List.of("search_terms"));
        List<Long> characters = session.list(UNINDEXED, row -> {
            session.defer("DELETE FROM search_terms WHERE term = '' AND character_id = ?", row.getLong(1));
            add(session, row.getLong(1), row.getString(2), row.getString(3));
            return row.getLong(1);
        });
        session.flush();
        return characters.size();
    }

    private static List<String> of(String account, String name) {
        return Stream.of(name, account.substring(account.indexOf(':') + 1))
                .map(AccountNames::normal)
                .flatMap(text -> WORD_START
                        .matcher(text)
                        .results()
                        .limit(MAX_WORDS)
                        .map(word -> fold(text.substring(word.start()))))
                .filter(term -> !term.isEmpty())
                .distinct()
                .toList();
    }
}
