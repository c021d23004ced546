package dev.plesio.server.world;

import dev.plesio.server.mail.Parcel;

/**
 * Does for one zone what a {@link Keeper} asks about its entity: carries out commands, delivers parcels, notes a change
 * of connection, or removes it. The keeper is then told how the entity is, also if the request was a repeat.
 */
final class Steward {
    private final WorldRules rules;
    private final Judge judge;
    private final Residents residents;
    private final Routine routine;

    Steward(WorldRules rules, Judge judge, Residents residents, Routine routine) {
        this.rules = rules;
        this.judge = judge;
        this.residents = residents;
        this.routine = routine;
    }

    void obey(ToZone.Commands batch, long nowMs) {
        Resident resident = residents.find(batch.id());
        if (resident != null && resident.avatar.epoch() == batch.epoch()) {
            for (Command command : batch.commands()) {
                if (command.number() == resident.avatar.lastCommand() + 1 && resident.isReady()) {
                    // Observers draw a walk unsmoothed, so it must not wait for a fuller frame.
                    long sinceMs = command.arrivalMs()
                            - (command.wish() instanceof Command.Walk ? rules.latencyTargetMs() : 0);
                    residents.change(
                            resident, judge.obey(resident.avatar, resident.track, command, nowMs), sinceMs, nowMs);
                }
            }
        }
        residents.answer(batch.id(), batch.epoch(), nowMs);
    }

    /** The keeper sends from its oldest parcel on, so those above the entity's last are new, and in order. */
    void deliver(ToZone.Forward batch, long nowMs) {
        Resident resident = residents.find(batch.id());
        if (resident != null && resident.avatar.epoch() == batch.epoch()) {
            for (Parcel parcel : batch.parcels()) {
                if (parcel.number() > resident.avatar.persona().agenda().lastParcel()
                        && parcel.content() instanceof Parcel.ForRule mail) {
                    routine.apply(resident, body -> judge.referee.take(body, parcel.number(), mail, nowMs), nowMs);
                }
            }
        }
        residents.answer(batch.id(), batch.epoch(), nowMs);
    }

    void restate(ToZone.Restate restate, long nowMs) {
        Resident resident = residents.find(restate.id());
        if (resident != null) {
            if (restate.line().version() > resident.avatar.persona().line().version()) {
                routine.apply(resident, body -> judge.referee.restate(body, restate.line(), nowMs), nowMs);
            }
            residents.answer(restate.id(), resident.avatar.epoch(), nowMs);
        }
    }

    void remove(ToZone.Remove remove, long nowMs) {
        Resident resident = residents.find(remove.id());
        if (resident == null
                ? !residents.knows(remove.id(), remove.epoch())
                : resident.avatar.epoch() <= remove.epoch()) {
            Avatar last = resident == null ? remove.leaving() : resident.avatar;
            residents.bury(
                    remove.id(),
                    remove.epoch(),
                    last != null && remove.leaving() != null ? judge.seeOff(last, nowMs) : last,
                    nowMs);
        }
        residents.answer(remove.id(), remove.epoch(), nowMs);
    }
}
