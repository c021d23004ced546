package dev.plesio.server.settings;

import dev.plesio.game.Game;
import dev.plesio.server.core.rules.definition.MapRegistry;
import dev.plesio.server.core.rules.supervision.RuleLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a simulation supplies in addition to settings.
 *
 * @param game replaces the one that the settings name. If neither has one, there is no game.
 * @param maps replace those of the same names. Of two with one name, the later wins.
 * @param flatSizeM the side of the main map, if neither the settings nor the game give one
 * @param log is told of rules that fail
 */
public record SimulationOverrides(@Nullable Game game, List<MapRegistry.GameMap> maps, double flatSizeM, RuleLog log) {}
