package dev.plesio.server.world;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.game.Stage;
import java.util.List;

/** Passes each change of one zone's {@link Doors} on to its rules, its watchers, its neighbours and its residents. */
final class DoorUpdates {
    /** A zone whose lasting doors take longer than this to load is a wall to its neighbours until they have. */
    private static final long CLOSE_AFTER_MS = 1_000;

    private final ZoneKey key;
    private final Doors doors;
    private final Stage stage;
    private final Broadcast broadcast;
    private final Haunts haunts;
    private final Residents residents;
    private final Routine routine;
    private final Judge judge;

    private boolean known;
    private boolean closed;
    private long closeMs = Machine.NEVER;

    DoorUpdates(
            Doors doors,
            Stage stage,
            Broadcast broadcast,
            Haunts haunts,
            Residents residents,
            Routine routine,
            Judge judge) {
        this.key = stage.key();
        this.doors = doors;
        this.stage = stage;
        this.broadcast = broadcast;
        this.haunts = haunts;
        this.residents = residents;
        this.routine = routine;
        this.judge = judge;
    }

    /** The zone has started, and its doors are yet to be known. */
    void start(long nowMs) {
        closeMs = nowMs + CLOSE_AFTER_MS;
    }

    /** Its start rules have run, and its save is loaded. */
    void finishStart(long nowMs) {
        if (!known) {
            known = true;
            closed = false;
            closeMs = Machine.NEVER;
            set(key, doors.own(), true, nowMs);
        }
    }

    void wake(long nowMs) {
        if (closeMs <= nowMs) {
            closed = true;
            closeMs = Machine.NEVER;
            tellNeighbours();
        }
    }

    long dueMs() {
        return closeMs;
    }

    void sleep(long nowMs) {
        known = false;
        closed = false;
        closeMs = Machine.NEVER;
        doors.forgetOwn();
        publish(false, nowMs);
    }

    void forgetNeighbours(long nowMs) {
        if (doors.forgetNeighbours()) {
            publish(false, nowMs);
        }
    }

    /** Puts one patch on the zone's own tiles. */
    void patch(Patch patch, long nowMs) {
        set(key, doors.ownWith(patch), known, nowMs);
    }

    void set(ZoneKey zone, List<Patch> patches, boolean areKnown, long nowMs) {
        boolean discovered = !doors.areKnown(zone);
        if (doors.set(zone, patches, areKnown)) {
            publish(discovered, nowMs);
        }
    }

    /** Keeps an avatar that walks in, or is put back, on the doors that it has, until better is known. */
    void assume(Avatar avatar, long nowMs) {
        if (doors.assume(avatar.footholds().newest().patches())) {
            publish(false, nowMs);
        }
    }

    /** Takes over from the zone's last node. */
    void unpack(List<Doors.Bag> bags, long nowMs) {
        doors.unpack(bags);
        known = doors.areKnown(key);
        publish(false, nowMs);
    }

    /**
     * Players are offered a new footing, and NPCs look for their way again. A door that was there all along, and has only
     * been discovered, gives a player no time to hear of it.
     */
    private void publish(boolean discovered, long nowMs) {
        tellNeighbours();
        List<Patch> near = doors.near();
        if (near.equals(stage.world().terrain().patches())) {
            return;
        }
        stage.setPatches(near);
        broadcast.setPatches(near);
        residents.dueBy(nowMs + 1);
        for (Resident resident : List.copyOf(residents.all())) {
            Avatar avatar = resident.avatar;
            if (avatar.isNpc()) {
                routine.apply(resident, body -> judge.referee.findWayAgain(body, nowMs), nowMs);
            } else {
                Avatar told = discovered ? judge.imposeFooting(avatar, nowMs) : judge.offerFooting(avatar, nowMs);
                residents.change(resident, told, nowMs, nowMs);
                residents.report(resident, nowMs);
            }
        }
    }

    private void tellNeighbours() {
        haunts.setPatches(closed ? List.of(doors.closure()) : doors.own(), known || closed);
    }
}
