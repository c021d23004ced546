package dev.plesio.server.sql;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.server.saves.v1.Saves;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/**
 * The game that a store belongs to. Another game would misread its saves and spend its inventories.
 *
 * @param kinds the full names of its entity kinds. Two games with the same name but no kind in common are different.
 */
public record StoredGame(String name, List<String> kinds, double zoneSizeM) {
    /** How many characters' saves are read to identify the game of a store that does not record it. */
    private static final int SAMPLE = 1_000;

    /** Refuses a store of another game, unless {@code store.previous-game} allows it. Reads any format. */
    void check(SqlSession session, StoreSettings store) throws SQLException {
        Optional<StoredGame> recorded = read(session);
        if (recorded.isEmpty()) {
            checkSaves(session, store);
            return;
        }
        StoredGame stored = recorded.get();
        if (!stored.name.equals(name)) {
            refuseUnlessPrevious(store, "the game " + stored.name, stored.name);
        } else if (!stored.kinds.isEmpty() && !kinds.isEmpty() && Collections.disjoint(stored.kinds, kinds)) {
            refuseUnlessPrevious(store, "another game named " + name + ", with the kinds " + stored.kinds, stored.name);
        }
    }

    /** The zone size under which the zones' saves of an older format were written. Format 1 did not record it. */
    double formerZoneSizeM(SqlSession session, StoreSettings store) throws SQLException {
        double given = store.previous().zoneSizeM();
        return read(session).map(StoredGame::zoneSizeM).orElse(given > 0 ? given : zoneSizeM);
    }

    /** Records the store as this game's. Call it after joining, when the node is known to agree with every other. */
    public int record(SqlSession session) throws SQLException {
        return session.update("""
                INSERT INTO game (id, name, kinds, zone_size) VALUES (1, ?, ?, ?)
                ON CONFLICT (id) DO UPDATE
                SET name = excluded.name, kinds = excluded.kinds, zone_size = excluded.zone_size""", name, String.join(" ", kinds), zoneSizeM);
    }

    /** Format 1 had no record of the game, but each character's save names its kind. */
    private void checkSaves(SqlSession session, StoreSettings store) throws SQLException {
        if (!session.hasTable("saves")) {
            return;
        }
        TreeSet<String> saved = new TreeSet<>();
        session.visit(
                "SELECT data FROM saves WHERE owner LIKE 'character:%' AND data IS NOT NULL LIMIT ?",
                row -> kindOf(row.getBytes(1)).ifPresent(saved::add), SAMPLE);
        if (!saved.isEmpty() && Collections.disjoint(saved, kinds)) {
            refuseUnlessPrevious(store, "a game whose characters are " + saved, saved.first());
        }
    }

    private void refuseUnlessPrevious(StoreSettings store, String owner, String previous) throws StoreException {
        if (!store.previous().game().equals(previous)) {
            throw new StoreException("the store (" + store + ") belongs to " + owner + ", but this node runs " + name
                    + ". Give it a store of its own with --data or --store. If it is the same game renamed, start once"
                    + " with --set store.previous-game=" + previous);
        }
    }

    private static Optional<String> kindOf(byte[] save) {
        try {
            return Optional.of(Saves.Character.parseFrom(save).getState().getKind())
                    .filter(kind -> !kind.isEmpty());
        } catch (InvalidProtocolBufferException damaged) {
            return Optional.empty();
        }
    }

    private static Optional<StoredGame> read(SqlSession session) throws SQLException {
        if (!session.hasTable("game")) {
            return Optional.empty();
        }
        return session.first("SELECT name, kinds, zone_size FROM game", row -> {
            String kinds = row.getString(2);
            return new StoredGame(
                    row.getString(1), kinds.isEmpty() ? List.of() : List.of(kinds.split(" ")), row.getDouble(3));
        });
    }
}
