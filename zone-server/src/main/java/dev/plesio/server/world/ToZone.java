package dev.plesio.server.world;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.game.Line;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a zone is told. Receiving any of these twice does no harm. */
public sealed interface ToZone {
    /** Take this avatar. From a neighbour, which wants an {@link Admitted}; or with no sender, from its keeper. */
    record Admit(Avatar avatar, @Nullable ZoneKey from) implements ToZone {}

    /** The neighbour has dealt with the hand-off that opened this epoch. */
    record Admitted(long id, long epoch) implements ToZone {}

    /** Commands for an avatar that its keeper believes to be here during this epoch. */
    record Commands(long id, long epoch, List<Command> commands) implements ToZone {}

    /** The keeper wants the avatar gone, if its epoch is this or lower, and also if it has yet to arrive. */
    record Remove(long id, long epoch) implements ToZone {}

    /** The avatar's Player has taken its dispatches up to this number. */
    record Dispatched(long id, long number) implements ToZone {}

    /** The avatar's connection has changed. */
    record Restate(long id, Line line) implements ToZone {}

    /** Begins or renews a mirror's subscription. */
    record Watch(long node, int loop, boolean needsSnapshot) implements ToZone {}

    record Unwatch(long node, int loop) implements ToZone {}
}
