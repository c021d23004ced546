package dev.plesio.server.core.rules.definition;

import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules that belong to no kind and no message: for a zone's start, and for the events of any player's session. */
public record EventRules(
        List<Rules.ZoneRule> onZoneStart,
        Rules.@Nullable LoginRule onLogin,
        List<Rules.EntityRule<Player>> onJoin,
        List<Rules.EntityRule<Player>> onResume,
        List<Rules.MoveRule> onMove,
        List<Rules.EntityRule<Player>> onTampering,
        Rules.@Nullable DisconnectRule onDisconnect,
        List<Rules.EntityRule<Player>> onLeave) {

    /** Whether any of them runs in a zone, as all but the login rule do. */
    boolean anyInZones() {
        return onDisconnect != null
                || Stream.of(onZoneStart, onJoin, onResume, onMove, onTampering, onLeave)
                        .anyMatch(rules -> !rules.isEmpty());
    }
}
