package dev.plesio.server.settings;

import dev.plesio.game.Game;
import dev.plesio.server.game.Atlas;
import dev.plesio.server.game.RuleLog;
import dev.plesio.server.logs.FaultLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a simulation brings besides settings.
 *
 * @param game replaces the one that the settings name. Without either, there is none.
 * @param maps replace those of the same names. Of two with one name, the later counts.
 * @param flatSizeM the side of the main map, if neither the settings nor the game give one
 * @param log hears of rules that go wrong
 */
public record Staging(@Nullable Game game, List<Atlas.Chart> maps, double flatSizeM, RuleLog log) {
    public Staging(@Nullable Game game, List<Atlas.Chart> maps, double flatSizeM) {
        this(game, maps, flatSizeM, new FaultLog());
    }
}
