package dev.plesio.server.core.zone;

import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.reliable.ReliableReceiver;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.zone.handoff.EntityTracker;

/**
 * Does for one zone what a {@link EntityTracker} asks about its entity: carries out commands, delivers parcels, notes a change
 * of connection, or removes it. The keeper is then told how the entity is, also if the request was a repeat.
 */
final class TrackerRequests {
    private final WorldConfig rules;
    private final CommandProcessor processor;
    private final OwnedEntities entities;
    private final EntityTicker ticker;

    TrackerRequests(WorldConfig rules, CommandProcessor processor, OwnedEntities entities, EntityTicker ticker) {
        this.rules = rules;
        this.processor = processor;
        this.entities = entities;
        this.ticker = ticker;
    }

    void obey(ToZone.Commands batch, long nowMs) {
        OwnedEntity owned = entities.find(batch.id());
        if (owned != null && owned.entity.epoch() == batch.epoch()) {
            for (Command command : batch.commands()) {
                if (command.number() == owned.entity.lastCommand() + 1 && owned.isReady()) {
                    // Observers draw a walk unsmoothed, so it must not wait for a fuller frame.
                    long sinceMs = command.arrivalMs()
                            - (command.intent() instanceof Command.Walk ? rules.latencyTargetMs() : 0);
                    entities.change(owned, processor.obey(owned.entity, owned.track, command, nowMs), sinceMs, nowMs);
                }
            }
        }
        entities.answer(batch.id(), batch.epoch(), nowMs);
    }

    /** The keeper sends from its oldest parcel on, so those above the entity's last are new, and in order. */
    void deliver(ToZone.Forward batch, long nowMs) {
        OwnedEntity owned = entities.find(batch.id());
        if (owned != null && owned.entity.epoch() == batch.epoch()) {
            long last = owned.entity.gameplay().timers().lastActorMessage();
            for (ActorMessage actorMessage : ReliableReceiver.after(batch.actorMessages(), last)) {
                if (actorMessage.content() instanceof ActorMessage.ForRule mail) {
                    ticker.apply(
                            owned,
                            entity -> processor.ruleRunner.take(entity, actorMessage.number(), mail, nowMs),
                            nowMs);
                }
            }
        }
        entities.answer(batch.id(), batch.epoch(), nowMs);
    }

    void restate(ToZone.ConnectionChanged connectionChanged, long nowMs) {
        OwnedEntity owned = entities.find(connectionChanged.id());
        if (owned != null) {
            if (connectionChanged.connectionInfo().version()
                    > owned.entity.gameplay().connectionInfo().version()) {
                ticker.apply(
                        owned,
                        entity -> processor.ruleRunner.restate(entity, connectionChanged.connectionInfo(), nowMs),
                        nowMs);
            }
            entities.answer(connectionChanged.id(), owned.entity.epoch(), nowMs);
        }
    }

    void remove(ToZone.Remove remove, long nowMs) {
        OwnedEntity owned = entities.find(remove.id());
        if (owned == null ? !entities.knows(remove.id(), remove.epoch()) : owned.entity.epoch() <= remove.epoch()) {
            EntityState last = owned == null ? remove.leaving() : owned.entity;
            entities.bury(
                    remove.id(),
                    remove.epoch(),
                    last != null && remove.leaving() != null ? processor.seeOff(last, nowMs) : last,
                    nowMs);
        }
        entities.answer(remove.id(), remove.epoch(), nowMs);
    }
}
