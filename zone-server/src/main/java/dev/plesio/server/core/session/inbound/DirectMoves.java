package dev.plesio.server.core.session.inbound;

import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.reliable.ReliableReceiver;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The moves that a connection has sent straight to its avatar's zone, and that the player actor has yet to hear of.
 *
 * <p>They are acknowledged twice. The zone's {@link ToConnection.Moved} comes at once, and lets the view follow the
 * avatar. The player actor's status comes up to a second later, and only then is a move safe from a crash of the zone.
 * If either is overdue, {@link PlayerLink} takes the moves back and sends them by way of the player actor.
 */
final class DirectMoves {
    /** They must fit into one batch when they are taken back. */
    private static final int MAX_MOVES = 32;

    private final List<Command> moves = new ArrayList<>();

    /** The zone's latest acknowledgement, while it is newer than the player actor's. */
    private ToConnection.@Nullable Moved moved;

    /** Whether these commands are all moves, and there is room for them. */
    boolean canTake(List<Command> more) {
        for (int i = 0; i < more.size(); i++) {
            if (!(more.get(i).intent() instanceof Command.Move)) {
                return false;
            }
        }
        return moves.size() + more.size() <= MAX_MOVES;
    }

    /** Returns the batch to send. It repeats what the zone has not acknowledged, and so makes up for a lost one. */
    List<Command> add(List<Command> more) {
        moves.addAll(more);
        return List.copyOf(moved == null ? moves : ReliableReceiver.after(moves, moved.lastCommand()));
    }

    /** Takes the zone's acknowledgement, and returns whether it is newer than all that is known. */
    boolean onMoved(ToConnection.Moved latest, EntityState reported) {
        boolean isNew = latest.epoch() == reported.epoch()
                && latest.lastCommand() > (moved == null ? reported.lastCommand() : moved.lastCommand());
        if (isNew) {
            moved = latest;
        }
        return isNew;
    }

    /** Forgets the moves that the player actor has heard of. */
    void onStatus(EntityState reported) {
        moves.removeIf(move -> move.number() <= reported.lastCommand());
        if (moved != null && (moved.epoch() != reported.epoch() || moved.lastCommand() <= reported.lastCommand())) {
            moved = null;
        }
    }

    /** The player actor's status, with the motion and the local list that the zone has acknowledged since. */
    ToConnection.Status applyTo(ToConnection.Status status) {
        if (moved == null) {
            return status;
        }
        EntityState entity = status.entity();
        return new ToConnection.Status(
                entity.with(entity.verifierState().with(moved.motion())), moved.zones(), status.attachResult());
    }

    /** When the zone should have sent the next acknowledgement or report, or {@link StateMachine#NEVER}. */
    long dueMs() {
        long dueMs = StateMachine.NEVER;
        for (int i = 0; i < moves.size(); i++) {
            Command move = moves.get(i);
            boolean isAcknowledged = moved != null && move.number() <= moved.lastCommand();
            dueMs = Math.min(dueMs, move.arrivalMs() + (isAcknowledged ? ToZone.Moves.REPORT_DELAY_MS : 0));
        }
        return dueMs;
    }

    /** Returns all the moves, and forgets them. */
    List<Command> drain() {
        List<Command> all = List.copyOf(moves);
        moves.clear();
        return all;
    }

    int size() {
        return moves.size();
    }
}
