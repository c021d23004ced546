package dev.plesio.server.core.zone;

import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.riding.RideMessage;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.reliable.ReliableReceiver;
import dev.plesio.server.core.runtime.ZoneRange;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import dev.plesio.server.core.zone.riding.Rides;
import java.util.List;

/**
 * Serves the requests of an {@link EntityTracker} about its entity in this zone: to run commands, deliver actor
 * messages, note a change of connection, or remove it. Each is answered with a report on the entity, even if it was a
 * duplicate. It also runs the moves that a connection sends past the tracker.
 */
final class TrackerRequests extends ZonePart {
    private final CommandProcessor processor;

    private final OwnedEntities entities;
    private final DeltaPublisher deltas;

    TrackerRequests(ZoneServices services, OwnedEntities entities, DeltaPublisher deltas) {
        super(services);
        this.processor = new CommandProcessor(services);
        this.entities = entities;
        this.deltas = deltas;
    }

    void runCommands(ToZone.Commands batch, long nowMs) {
        entities.acknowledgeMessages(batch.id(), batch.avatarMessagesAck(), nowMs);
        OwnedEntity owned = entities.find(batch.id());
        if (owned != null && owned.entity.epoch() == batch.epoch()) {
            run(owned, batch.commands(), nowMs);
        }
        entities.reportFate(batch.id(), batch.epoch(), nowMs);
    }

    /** Moves that cannot run here and now are declined, and then come again by way of the tracker. */
    void runMoves(ToZone.Moves batch, long nowMs) {
        OwnedEntity owned = entities.find(batch.id());
        if (owned == null
                || owned.entity.epoch() != batch.epoch()
                || owned.entity.lastActorMessage() != batch.lastActorMessage()) {
            bus.toConnection(batch.session(), new ToConnection.MovesDeclined());
            return;
        }
        EntityState before = owned.entity;
        run(owned, batch.moves(), nowMs);
        EntityState after = owned.entity;
        if (!owned.gone && canReportLater(before, after)) {
            entities.reportBy(owned, nowMs + ToZone.Moves.REPORT_DELAY_MS);
            ZoneRange inView = ZoneRange.along(owned.track, key.world(), world());
            ToConnection moved = new ToConnection.Moved(after.epoch(), after.lastCommand(), after.motion(), inView);
            bus.toConnection(batch.session(), moved);
        } else if (after.lastCommand() > before.lastCommand()) {
            entities.reportFate(batch.id(), batch.epoch(), nowMs);
        }
        if (after.lastCommand() < batch.moves().get(batch.moves().size() - 1).number()) {
            bus.toConnection(batch.session(), new ToConnection.MovesDeclined());
        }
    }

    /** Takes only the next sequence number, so each command runs once and in order, whichever way it has come. */
    private void run(OwnedEntity owned, List<Command> commands, long nowMs) {
        for (Command command : commands) {
            if (command.number() == owned.entity.lastCommand() + 1 && owned.isReady()) {
                // Observers draw a walk unsmoothed, so it must not wait for a fuller packet.
                long sinceMs =
                        command.arrivalMs() - (command.intent() instanceof Command.Walk ? config.latencyTargetMs() : 0);
                entities.change(owned, processor.process(owned, command, nowMs), sinceMs, nowMs);
            }
        }
        // At once, so that a command's latency does not include the wait for a tick.
        deltas.flush();
    }

    /**
     * Whether moves have been accepted and have changed nothing but the motion. A start or a stop is reported at
     * once, so the tracker knows whether the player stands, and exactly where.
     */
    private static boolean canReportLater(EntityState before, EntityState after) {
        return !after.motion().equals(before.motion())
                && before.isMovedByClient()
                && after.isMovedByClient()
                && after.verifierState().correction() == before.verifierState().correction()
                && after.gameplay().revision() == before.gameplay().revision()
                && after.constraintHistory().equals(before.constraintHistory());
    }

    /**
     * The tracker sends from its oldest unacknowledged message on, so those after the entity's last are new, and in
     * order.
     */
    void deliver(ToZone.Forward batch, long nowMs) {
        OwnedEntity owned = entities.find(batch.id());
        if (owned != null && owned.entity.epoch() == batch.epoch()) {
            long last = owned.entity.lastActorMessage();
            for (ActorMessage actorMessage : ReliableReceiver.after(batch.actorMessages(), last)) {
                if (actorMessage.content() instanceof ActorMessage.ForRide forRide) {
                    deliver(owned, actorMessage.number(), forRide.message(), nowMs);
                } else if (actorMessage.content() instanceof ActorMessage.ForRule content) {
                    entities.apply(
                            owned, entity -> ruleRunner.receive(entity, actorMessage.number(), content, nowMs), nowMs);
                }
            }
        }
        entities.reportFate(batch.id(), batch.epoch(), nowMs);
    }

    private void deliver(OwnedEntity owned, long number, RideMessage message, long nowMs) {
        Rides rides = entities.rides();
        entities.apply(
                owned,
                entity -> rides.receive(
                        entity.with(entity.gameplay().timers().withLastActorMessage(number)), message, nowMs),
                nowMs);
        rides.send(nowMs, nowMs);
    }

    void updateConnection(long id, ConnectionInfo connection, long nowMs) {
        OwnedEntity owned = entities.find(id);
        if (owned != null) {
            if (connection.version() > owned.entity.gameplay().connectionInfo().version()) {
                entities.apply(owned, entity -> ruleRunner.updateConnection(entity, connection, nowMs), nowMs);
            }
            entities.reportFate(id, owned.entity.epoch(), nowMs);
        }
    }

    /** The game's leave rule runs for an avatar that has joined, unless this copy is a stray one. */
    void remove(ToZone.Remove remove, long nowMs) {
        OwnedEntity owned = entities.find(remove.id());
        if (owned == null ? !entities.knows(remove.id(), remove.epoch()) : owned.entity.epoch() <= remove.epoch()) {
            EntityState last = owned == null ? remove.leaving() : owned.entity;
            if (last != null
                    && remove.leaving() != null
                    && !last.isNpc()
                    && !last.gameplay().joining()) {
                last = last.with(ruleRunner
                        .leave(toRuleEntity(last, last.track(world())), nowMs)
                        .gameplay());
            }
            entities.remove(remove.id(), remove.epoch(), last, nowMs);
            if (owned != null && remove.leaving() != null) {
                entities.rides().left(owned.entity, nowMs);
            }
        }
        entities.reportFate(remove.id(), remove.epoch(), nowMs);
    }
}
