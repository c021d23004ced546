package dev.plesio.server.core.zone.lasting;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.persistence.NpcSaves;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.zone.SpawnedNpcs;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Answers the zones that have asked a tracker for their NPCs. Such a zone gives out spots as soon as it has all its
 * answers, so each waits until that zone has confirmed its solids.
 */
final class WakeAnswers extends ZonePart {
    static final class State {
        /** For each zone, the solids that it has yet to confirm, with the marker that each must pass. */
        private final Map<ZoneKey, Map<Long, Long>> unconfirmed = new LinkedHashMap<>();

        /** The zones whose NPCs' rows have all been read. */
        private final Set<ZoneKey> owed = new LinkedHashSet<>();
    }

    private final State state;
    private final SpawnedNpcs spawnedNpcs;

    WakeAnswers(State state, ZoneServices services, SpawnedNpcs spawnedNpcs) {
        super(services);
        this.state = state;
        this.spawnedNpcs = spawnedNpcs;
    }

    /**
     * Has the answer to an NPC's zone wait for it, if it is solid. One that has yet to get its spot is itself waiting
     * for that zone, and what this zone sends to itself is never lost or overtaken.
     *
     * @param marker zero if the NPC has only just been placed
     */
    void await(EntityState npc, long marker) {
        if (NpcSaves.isSolid(npc, config)
                && !npc.gameplay().joining()
                && !npc.zone().equals(key)) {
            state.unconfirmed
                    .computeIfAbsent(npc.zone(), zone -> new LinkedHashMap<>())
                    .put(npc.id(), marker);
        }
    }

    void owe(Collection<ZoneKey> zones) {
        state.owed.addAll(zones);
    }

    /** Sends the answers that need wait no longer. */
    void send(long nowMs) {
        if (state.owed.isEmpty() && state.unconfirmed.isEmpty()) {
            return;
        }
        state.unconfirmed.values().removeIf(this::dropConfirmed);
        state.owed.removeIf(zone -> {
            boolean isReady = !state.unconfirmed.containsKey(zone);
            if (isReady) {
                endpoint.send(new Envelope(new ActorAddress.OfZone(zone), new ActorMessage.NpcsWoken(key)), nowMs);
            }
            return isReady;
        });
    }

    /** Stops at the first that is not, so that a step does not look at thousands. Returns whether none is left. */
    private boolean dropConfirmed(Map<Long, Long> markers) {
        for (Iterator<Map.Entry<Long, Long>> each = markers.entrySet().iterator(); each.hasNext(); each.remove()) {
            Map.Entry<Long, Long> solid = each.next();
            if (spawnedNpcs.awaitsZone(solid.getKey(), solid.getValue())) {
                return false;
            }
        }
        return true;
    }
}
