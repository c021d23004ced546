package dev.plesio.server.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.postgres.TestPostgres;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.sql.dialect.SqlDialect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** A store belongs to one game and one zone size. */
class StoredGameTest extends OnBothStores {
    private static final StoredGame MEADOW = new StoredGame("meadow", List.of("game.Thing", "game.Wolf"), 128);
    private static final StoredGame ARENA = new StoredGame("arena", List.of("arena.Fighter"), 128);
    private static final Owner CRYPT = Owner.zone("0,0");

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
    void anotherZoneSizeIsRefusedUnlessTheOperatorGivesUpWhatZonesHaveSaved() throws Exception {
        StoredGame finer = new StoredGame("meadow", MEADOW.kinds(), 62.5);
        start(MEADOW);
        for (Owner owner : List.of(ANN, CRYPT)) {
            open(owner, 1);
            store.execute(save(owner, 1, 1, "saved"));
        }

        assertThatThrownBy(() -> start(finer))
                .hasMessageContainingAll("world.zone-size = 128,", "has 62.5", "store.previous-zone-size=128");
        start(MEADOW, "store.previous-zone-size=128");
        assertThat(saved(CRYPT, 2)).isEqualTo("saved");

        start(finer, "store.previous-zone-size=128");
        assertThat(saved(ANN, 3)).isEqualTo("saved");
        assertThat(saved(CRYPT, 3)).isNull();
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
