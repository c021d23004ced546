package dev.plesio.server.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.server.postgres.TestPostgres;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.sql.dialect.SqlDialect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** A store belongs to one game. */
class StoredGameTest extends OnBothStores {
    private static final StoredGame MEADOW = new StoredGame("meadow", List.of("game.Thing", "game.Wolf"), 128);
    private static final StoredGame ARENA = new StoredGame("arena", List.of("arena.Fighter"), 128);

    @Test
    void anotherGameIsRefusedByNameUnlessTheOperatorHandsTheStoreOver() throws Exception {
        assertThat(start(MEADOW)).as("is new").isTrue();
        assertThat(start(new StoredGame("meadow", List.of("game.Thing", "game.Bear"), 128)))
                .isFalse();

        assertThatThrownBy(() -> start(new StoredGame("meadow", ARENA.kinds(), 128)))
                .hasMessageContainingAll("another game named meadow", "game.Bear");
        assertThatThrownBy(() -> start(ARENA, "store.previous-game=tower"))
                .hasMessageContainingAll("belongs to the game meadow", "runs arena", "store.previous-game=meadow")
                .hasMessageNotContaining(TestPostgres.PASSWORD);

        start(ARENA, "store.previous-game=meadow");
        start(ARENA);
        assertThatThrownBy(() -> start(MEADOW)).hasMessageContaining("belongs to the game arena");
    }

    @Test
    void zoneSizeMayChange() throws Exception {
        start(MEADOW);
        open(ANN, 1);
        store.execute(save(ANN, 1, 1, "saved"));

        assertThat(start(new StoredGame("meadow", MEADOW.kinds(), 62.5)))
                .as("is new")
                .isFalse();

        assertThat(saved(ANN, 2)).isEqualTo("saved");
    }

    @Test
    void storeOfFormatOneIsToldByItsCharactersAndIsNotMigratedForAnotherGame() throws Exception {
        storeRig.close();
        storeRig = kind.in(folder);
        String dump = "compatibility/store-1." + kind.name().toLowerCase(Locale.ROOT) + ".sql";
        Dumps.restore(kind, storeRig, Path.of(System.getProperty("plesio.root"), dump));

        assertThatThrownBy(() -> start(ARENA))
                .hasMessageContainingAll("[game.Thing]", "store.previous-game=game.Thing");
        try (SqlDialect dialect = SqlDialect.open(storeRig.settings(), 1)) {
            long format = dialect.quickRead(session -> SchemaVersion.of(session, dialect));
            assertThat(format).isOne();
        }
        assertThat(audit().transactions()).isEqualTo(3);

        assertThat(start(MEADOW)).as("is new").isFalse();
        assertThatThrownBy(() -> start(ARENA)).hasMessageContaining("belongs to the game meadow");
    }

    /** As a node does. Returns whether the store was new. */
    private boolean start(StoredGame game, String... assignments) throws Exception {
        List<String> all = new ArrayList<>(List.of("store.url=", "store.password=", storeRig.assignment()));
        all.addAll(List.of(assignments));
        try (BatchingStore batchingStore = BatchingStore.open(Settings.readStore(null, all), game)) {
            batchingStore.database().write(game::record);
            return batchingStore.database().isNew();
        }
    }
}
