package dev.plesio.server.sql.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Result;
import java.util.List;
import org.junit.jupiter.api.Test;

class InventoryCacheTest {
    private static final Owner ANN = Owner.character(1);
    private static final Inventory GOLD = new Inventory(3, List.of(new Inventory.Stack("gold", 5)), List.of());

    private final InventoryCache cache = new InventoryCache();

    @Test
    void findsOnlyTheVersionThatWasCommittedBeforeTheLookupBegan() {
        InventoryCache.Lookup earlier = cache.asOfNow();
        cache.putAll(List.of(new Result.Held(ANN, GOLD)));

        assertThat(earlier.find(ANN, 3)).isNull();
        assertThat(cache.asOfNow().find(ANN, 3)).isEqualTo(GOLD);
        assertThat(cache.asOfNow().find(ANN, 4)).isNull();
    }

    @Test
    void forgetsTheOldestWhenFull() {
        for (int id = 1; id <= 20_000; id++) {
            cache.putAll(List.of(new Result.Held(Owner.character(id), GOLD)));
        }

        assertThat(cache.asOfNow().find(ANN, 3)).isNull();
        assertThat(cache.asOfNow().find(Owner.character(20_000), 3)).isEqualTo(GOLD);
    }
}
