package dev.plesio.server.core.rules.definition;

import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.server.core.messages.EncodedMessage;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules that belong to no kind: for a zone's start and its messages, and for the events of any player's session. */
public record EventRules(
        List<Rules.ZoneRule> onZoneStart,
        Map<String, Rules.ZoneHandler<EncodedMessage>> onZoneMessage,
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
                || !onZoneMessage.isEmpty()
                || Stream.of(onZoneStart, onJoin, onResume, onMove, onTampering, onLeave)
                        .anyMatch(rules -> !rules.isEmpty());
    }
}
