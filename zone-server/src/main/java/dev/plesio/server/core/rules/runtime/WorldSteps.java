package dev.plesio.server.core.rules.runtime;

import dev.plesio.game.Entity;
import dev.plesio.game.Transaction;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.persistence.NpcSaves;
import dev.plesio.server.core.persistence.PaidTimers;
import dev.plesio.server.core.persistence.PersistenceSchema;
import dev.plesio.server.core.persistence.StatePatches;
import dev.plesio.server.core.persistence.TransactionMapper;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.rules.definition.Handlers;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.saves.v1.Saves;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the steps of one transaction that concern NPCs and timers into the store's form, and notes whom they touch. */
final class WorldSteps implements TransactionMapper.World {
    /** With its items and records, a transaction then still fits in one message between nodes. */
    private static final int MAX_NPC_BYTES = 48_000;

    private static final int MAX_TIMERS = 8;

    private final RuleContext context;
    private final PersistenceSchema schema;
    private final Map<Long, ActorMessage.TouchedNpc> touched = new LinkedHashMap<>();
    private final List<Saves.Timer> ownTimers = new ArrayList<>(0);
    private final List<Entity> takers = new ArrayList<>(0);
    private int timers;

    WorldSteps(RuleContext context) {
        this.context = context;
        this.schema = context.game.persistence();
    }

    @Override
    public List<StoreTransaction.Step> stepsOf(Transaction.WorldStep step) {
        if (step instanceof Transaction.NewNpc made) {
            return spawn((NpcDraft) zone().spawn(made.state(), made.position()));
        } else if (step instanceof Transaction.HeldNpc held && held.npc() instanceof NpcDraft draft) {
            return spawn(draft);
        } else if (step instanceof Transaction.Removal removal) {
            return remove(removal.npc());
        } else if (step instanceof Transaction.Timer timer) {
            return setTimer(timer);
        }
        throw notSpawnedHere();
    }

    @Override
    public Owner holderOf(Entity npc) {
        requireLasting(npc, "hold anything");
        takers.add(npc);
        return touch(npc.id(), false, null);
    }

    /** The timers of the player or the group that the rule runs for. */
    List<Saves.Timer> ownTimers() {
        return ownTimers;
    }

    /** Call after the last step. It has each NPC's tracker watch the store, in case the outcome is lost in a crash. */
    List<ActorMessage.TouchedNpc> finish() {
        for (Entity npc : takers) {
            // A zone writes its new NPCs before it sends a transaction, but another sender may overtake it.
            if (context.effects().spawned.contains(npc)
                    && !context.transactionSender()
                            .equals(new ActorAddress.OfZone(zone().environment.key()))) {
                throw new IllegalArgumentException("this rule has only just spawned the NPC " + npc.id()
                        + ". To give it something, add spawn(npc) to the transaction");
            }
        }
        if (touched.values().stream().mapToInt(ActorMessage.TouchedNpc::bytes).sum() > MAX_NPC_BYTES) {
            throw new IllegalArgumentException("one transaction spawns at most " + MAX_NPC_BYTES + " bytes of NPCs");
        }
        touched.values().forEach(this::watch);
        return List.copyOf(touched.values());
    }

    /** A tracker that crashes forgets a new NPC, and reads only the rows on its own ground. So its zone watches too. */
    private void watch(ActorMessage.TouchedNpc npc) {
        ActorMessage.WatchNpc watch = new ActorMessage.WatchNpc(npc.id());
        context.addEnvelope(new ActorAddress.OfZone(npc.tracker()), watch);
        EntityState spawned = npc.spawned();
        if (spawned != null && zone().environment.lasts(spawned)) {
            ZoneKey ground = zone().environment
                    .world()
                    .grid()
                    .zoneAt(spawned.motion().position())
                    .in(zone().worldKey());
            if (!ground.equals(npc.tracker())) {
                context.addEnvelope(new ActorAddress.OfZone(ground), watch);
            }
        }
    }

    private List<StoreTransaction.Step> spawn(NpcDraft draft) {
        ZoneEnvironment environment = zone().environment;
        RuleEntity npc = draft.finish();
        if (!context.effects().spawned.remove(draft) || npc.gameplay().isRemoved()) {
            throw notSpawnedHere();
        }
        if (!environment.hasRoomForNpc(context.nowMs())) {
            throw new IllegalStateException("the zone or its node has its limit of NPCs, so none can be paid for");
        }
        draft.seal();
        EntityState entity = environment.newNpc(npc, context.nowMs());
        byte[] saved = isLasting(draft)
                ? NpcSaves.of(entity, environment.config, context.nowMs()).toByteArray()
                : null;
        return List.of(new StoreTransaction.NewNpc(touch(npc.id(), true, entity), saved));
    }

    private List<StoreTransaction.Step> remove(Entity npc) {
        if (npc.isPlayer()) {
            throw new IllegalArgumentException("a transaction can remove an NPC, but not a player");
        }
        Owner owner = touch(npc.id(), true, null);
        StoreTransaction.Step removal = new StoreTransaction.NpcRemoval(owner);
        return isLasting(npc) ? List.of(new StoreTransaction.OfAll(owner, null), removal) : List.of(removal);
    }

    private List<StoreTransaction.Step> setTimer(Transaction.Timer step) {
        Saves.Timer timer = PaidTimers.save(context.newTimer(step.delay(), step.message(), 0));
        if (++timers > MAX_TIMERS) {
            throw new IllegalArgumentException("one transaction sets at most " + MAX_TIMERS + " timers");
        }
        if (!schema.has(timer.getType())) {
            throw new IllegalArgumentException(
                    "a transaction's timer is saved with it, so mark " + timer.getType() + " with Rules.lasting");
        }
        EntityDraft subject = context instanceof ZoneRuleContext zone ? zone.subject : null;
        Entity owner = step.npc() != null ? step.npc() : subject;
        if (owner == null || (owner.isPlayer() && subject != null && owner.id() == subject.id())) {
            requireRule(context.ownHandlers(), timer);
            ownTimers.add(timer);
            return List.of();
        }
        if (owner.isPlayer()) {
            throw new IllegalArgumentException("a transaction can set a player's timer only in that player's own rule");
        }
        requireLasting(owner, "get a transaction's timer");
        context.game.kinds().kindOf(owner).ifPresent(kind -> requireRule(kind.handlers, timer));
        takers.add(owner);
        EncodedMessage statePatch =
                StatePatches.pack(Saves.Amendment.newBuilder().addTimers(timer).build());
        return List.of(new StoreTransaction.NpcTimer(touch(owner.id(), true, null), statePatch));
    }

    /** A timer that nothing handles would be paid for, and do nothing. */
    private static void requireRule(@Nullable Handlers<?> handlers, Saves.Timer timer) {
        if (handlers != null && !handlers.handles(timer.getType())) {
            throw new IllegalArgumentException(
                    "a transaction cannot set this timer, since " + handlers.missingRule(timer.getType()));
        }
    }

    private Owner touch(long id, boolean changesRow, @Nullable EntityState spawned) {
        touched.merge(
                id,
                new ActorMessage.TouchedNpc(id, zone().environment.trackerOf(id), changesRow, spawned),
                (old, next) -> old.spawned() != null || !changesRow ? old : next);
        return Owner.npc(zone().worldKey(), id);
    }

    private void requireLasting(Entity npc, String action) {
        if (zone().worldKey().isInstance()) {
            throw new IllegalArgumentException("nothing lasts in an instance, so no NPC there can " + action);
        }
        if (!isLasting(npc)) {
            throw new IllegalArgumentException("only an NPC whose kind is marked with Rules.lasting can " + action);
        }
    }

    private boolean isLasting(Entity npc) {
        return zone().environment.lasts(npc);
    }

    private ZoneRuleContext zone() {
        if (context instanceof ZoneRuleContext zone) {
            return zone;
        }
        throw new IllegalArgumentException("this rule runs in no zone, so its transaction cannot reach an NPC");
    }

    private static IllegalArgumentException notSpawnedHere() {
        return new IllegalArgumentException(
                "a transaction can spawn only an NPC that this rule has spawned, and has not removed or used in another");
    }
}
