package dev.plesio.server.core.zone.lasting;

import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.replication.LeaseTable;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.SpawnedNpcs;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Publishes the inventories of the NPCs that one zone tracks to the players who have them open. */
final class InventoryViewers extends ZonePart {
    static final class State {
        /** For each NPC, the players. */
        private final Map<Long, LeaseTable<Long>> byNpc = new LinkedHashMap<>();
    }

    private final State state;
    private final SpawnedNpcs spawnedNpcs;

    InventoryViewers(State state, ZoneServices services, SpawnedNpcs spawnedNpcs) {
        super(services);
        this.state = state;
        this.spawnedNpcs = spawnedNpcs;
    }

    /** An unknown NPC gets no answer. This zone may have crashed and be about to find it, or else the player gives up. */
    void renew(ToZone.ViewInventory request, long nowMs) {
        EntityState npc = spawnedNpcs.find(request.npc());
        if (npc == null) {
            return;
        }
        double distanceM = npc.track(world()).positionAt(nowMs).groundDistanceTo(request.position());
        boolean open = distanceM <= Math.max(environment.rangeM(), world().viewRadiusM() + world().viewMarginM());
        Inventory inventory = spawnedNpcs.inventoryOf(npc.id());
        if (open) {
            state.byNpc.computeIfAbsent(npc.id(), id -> new LeaseTable<>()).renew(request.player(), nowMs);
        }
        Inventory news = open && inventory.version() > request.knownVersion() ? inventory : null;
        bus.toPlayer(request.player(), new ToPlayer.InventoryView(npc.id(), open, news));
    }

    void changed(long npc, Inventory inventory) {
        publish(state.byNpc.get(npc), new ToPlayer.InventoryView(npc, true, inventory));
    }

    void closeAll(long npc) {
        publish(state.byNpc.remove(npc), new ToPlayer.InventoryView(npc, false, null));
    }

    void expire(long nowMs) {
        if (!state.byNpc.isEmpty()) {
            state.byNpc.values().removeIf(players -> players.expire(nowMs, player -> {}) == StateMachine.NEVER);
        }
    }

    private void publish(@Nullable LeaseTable<Long> players, ToPlayer.InventoryView view) {
        if (players != null) {
            players.forEach(player -> bus.toPlayer(player, view));
        }
    }
}
