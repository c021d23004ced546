package starter;

import dev.plesio.game.Game;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;

/** The rules. The server finds this class through {@code META-INF/services}. */
public final class Starter implements Game {
    private static final long COOLDOWN_MS = 1_000;

    @Override
    public void define(Rules rules) {
        rules.players(Hero.class).maxSpeed(6);
        rules.onAction(Wave.class, Starter::wave);
    }

    private static Verdict wave(Zone zone, Player player, Wave wave) {
        Hero hero = player.state(Hero.class);
        if (zone.nowMs() < hero.getNextWaveMs()) {
            return Verdict.refuse("too soon");
        }
        player.setState(hero.toBuilder()
                .setWaves(hero.getWaves() + 1)
                .setNextWaveMs(zone.nowMs() + COOLDOWN_MS)
                .build());
        return Verdict.accept();
    }
}
