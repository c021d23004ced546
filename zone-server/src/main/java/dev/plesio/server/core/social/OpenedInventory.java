package dev.plesio.server.core.social;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.replication.LeaseTable;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.WorldConfig;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The NPC's inventory that one player has open. It subscribes at the NPC's tracker, and passes each change on to the
 * client. The avatar remembers what was opened, so this survives a crash of either end.
 *
 * @param toClient is given each message for the client, and the time
 */
public record OpenedInventory(
        OpenedInventory.State state,
        long id,
        WorldConfig config,
        MessageBus bus,
        ObjLongConsumer<ClientMessage> toClient) {
    /** Each renewal is answered, so this is also how long a lost change goes uncorrected. */
    private static final long RENEW_MS = 1_000;

    public static final class State {
        /** What the avatar has last opened. It stays here when it closes, so that it does not open again. */
        private GameplayState.@Nullable Opened wanted;

        /** What the client has, or null if it has nothing open. */
        private @Nullable Inventory shown;

        private long answeredMs;

        /** When to renew, which is never while nothing is open. */
        private long dueMs = StateMachine.NEVER;
    }

    /** Takes the avatar's latest state. */
    public void follow(EntityState avatar, long nowMs) {
        GameplayState.Opened opened = avatar.gameplay().lists().opened();
        if (!Objects.equals(opened, state.wanted)) {
            close(nowMs);
            state.wanted = opened;
            state.answeredMs = nowMs;
            state.dueMs = opened == null ? StateMachine.NEVER : nowMs;
            renewIfDue(avatar, nowMs);
        }
    }

    /** The avatar is null while the player is offline. */
    public void renewIfDue(@Nullable EntityState avatar, long nowMs) {
        GameplayState.Opened wanted = state.wanted;
        if (state.dueMs > nowMs || wanted == null) {
            return;
        }
        WorldKey world = wanted.tracker().world();
        if (avatar == null || !avatar.zone().world().equals(world) || nowMs - state.answeredMs > LeaseTable.LEASE_MS) {
            close(nowMs);
            return;
        }
        state.dueMs = nowMs + RENEW_MS;
        Vec3 position = avatar.track(config.info(world)).positionAt(nowMs);
        long version = state.shown == null ? -1 : state.shown.version();
        bus.toZone(wanted.tracker(), new ToZone.ViewInventory(id, wanted.npc(), position, version));
    }

    public void receive(ToPlayer.InventoryView view, long nowMs) {
        if (state.dueMs == StateMachine.NEVER || state.wanted == null || state.wanted.npc() != view.npc()) {
            return;
        }
        state.answeredMs = nowMs;
        Inventory inventory = view.inventory();
        if (!view.open()) {
            close(nowMs);
        } else if (inventory != null && (state.shown == null || inventory.version() > state.shown.version())) {
            state.shown = inventory;
            resend(nowMs);
        }
    }

    /** For a client that has just logged in, or may have missed messages. */
    public void resend(long nowMs) {
        if (state.wanted != null && state.shown != null) {
            tell(Wire.Opened.newBuilder().setEntity(state.wanted.npc()).setHoldings(state.shown.toWire()), nowMs);
        }
    }

    public long dueMs() {
        return state.dueMs;
    }

    /** The client is told even if it was shown nothing, since it may have been before a crash of this actor. */
    private void close(long nowMs) {
        if (state.dueMs != StateMachine.NEVER) {
            state.dueMs = StateMachine.NEVER;
            state.shown = null;
            tell(Wire.Opened.newBuilder(), nowMs);
        }
    }

    private void tell(Wire.Opened.Builder opened, long nowMs) {
        toClient.accept(
                ClientMessage.of(
                        ClientMessage.Kind.OTHER,
                        nowMs,
                        Wire.Notice.newBuilder().setOpened(opened)),
                nowMs);
    }
}
