package dev.plesio.examples.market;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestWorld;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MarketTest {
    @Test
    void tradesRedistributeGoodsAndKeepTheirTotal() {
        TestWorld.of(new Market()).onFlatGround().run(world -> {
            List<TestPlayer> traders = IntStream.range(0, 6)
                    .mapToObj(i -> world.join("trader" + i, Vec3.of(40 + 80 * i, 60)))
                    .toList();
            world.setLossy(true);
            traders.forEach(trader -> trader.play(new Trader()));
            world.run(Duration.ofSeconds(10));

            for (String stack : List.of(Market.GOLD, Market.GRAIN)) {
                long[] held = traders.stream()
                        .mapToLong(trader -> trader.holdings().count(stack))
                        .toArray();
                assertThat(LongStream.of(held).sum()).isEqualTo(6 * Market.STARTING_AMOUNT);
                assertThat(LongStream.of(held).distinct().count()).isGreaterThan(3);
            }
        });
    }

    @Test
    void startingStockIsGivenOnce() {
        TestWorld.of(new Market()).onFlatGround().run(world -> {
            world.join("ann").leave();

            assertThat(world.join("ann").holdings().count(Market.GOLD)).isEqualTo(Market.STARTING_AMOUNT);
        });
    }
}
