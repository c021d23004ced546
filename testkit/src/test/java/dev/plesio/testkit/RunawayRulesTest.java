package dev.plesio.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.game.Game;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class RunawayRulesTest {
    @Test
    void ruleThatLoopsFailsItsTestByName() {
        AtomicBoolean over = new AtomicBoolean();
        Game game = rules -> rules.onJoin((zone, player) -> {
            while (!over.get()) {
                Thread.onSpinWait();
            }
        });
        try {
            assertThatThrownBy(() -> TestWorld.of(game).run(world -> world.join("ann")))
                    .hasMessageContaining("the rule for onJoin does not return");
        } finally {
            over.set(true);
        }
    }
}
