package dev.plesio.server.core.worldstate;

import com.google.protobuf.ByteString;
import dev.plesio.game.WorldKind;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.server.core.entity.Cause;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.persistence.SaveWriter;
import dev.plesio.server.core.replication.LoopSubscribers;
import dev.plesio.server.core.rules.runtime.Effects;
import dev.plesio.server.core.rules.runtime.GroupState;
import dev.plesio.server.core.runtime.ActorPart;
import dev.plesio.server.core.runtime.ActorServices;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.saves.v1.Saves;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a group that owns a world-wide state. It runs the start rules and the schedules, and publishes the state.
 *
 * <p>Such a rule takes effect once because of the order of what follows it. First its transactions commit, under keys
 * that a second run would have too. Then the state is saved with the time of the run, which the store refuses if
 * another owner has taken over. Only then are its messages sent. A crash before that save repeats the run, on the
 * state from before it.
 */
public final class WorldStateOwner extends ActorPart {
    private static final long RETRY_START_MS = 10_000;

    /** The group's actor. */
    public interface Host {
        void carryOut(Effects effects, long nowMs);

        /** Keeps the group's checkpoint as it is now, so that it has no run that the store lacks. */
        void holdCheckpoint();

        void releaseCheckpoint();
    }

    public static final class State {
        private final LoopSubscribers nodes = new LoopSubscribers();

        /** The {@code onStart} rules that have succeeded, by their order in the game. */
        private final Set<Integer> started = new LinkedHashSet<>();

        /** When the other start rules run. */
        private long startMs;

        /** When each scheduled rule and each rule for a first start last ran, by name. It is part of the save. */
        private final Map<String, Long> lastRunMs = new LinkedHashMap<>();

        /** Whether a run waits for the store, and the messages that it has sent. */
        private boolean saving;

        private final List<Envelope> held = new ArrayList<>();
    }

    private final State state;
    private final String type;
    private final WorldRules rules;
    private final GroupState group;
    private final SaveWriter saveWriter;
    private final Host host;
    private final WorldStatePublisher publisher;

    /** The calls of a run that waits for the store. They are code, so they start before a migration. */
    private final transient List<Effects.Call> heldCalls = new ArrayList<>();

    /** When a schedule is next due. Worked out again from the last runs. */
    private transient long scheduledMs;

    public WorldStateOwner(
            State state,
            ActorServices services,
            WorldRules rules,
            GroupState group,
            SaveWriter saveWriter,
            Host host,
            long nowMs) {
        super(services);
        this.state = state;
        this.type = rules.prototype().getDescriptorForType().getFullName();
        this.rules = rules;
        this.group = group;
        this.saveWriter = saveWriter;
        this.host = host;
        this.publisher = new WorldStatePublisher(state.nodes, services, type, nowMs);
    }

    /**
     * Called once the group has read its save.
     *
     * @param recovered whether a checkpoint has brought back the unsaved fields, so that the world need not start again
     */
    public void load(byte @Nullable [] save, boolean recovered) {
        if (save != null) {
            Prototypes.parse(Saves.Group.class, ByteString.copyFrom(save))
                    .ifPresent(saved -> state.lastRunMs.putAll(saved.getLastRunMsMap()));
        }
        if (recovered) {
            IntStream.range(0, rules.starts.size()).forEach(state.started::add);
        }
    }

    /** Adds the times of the last runs to the group's save. Protobuf reads two messages in a row as one. */
    public byte[] addTo(byte[] save) {
        Saves.Group runs =
                Saves.Group.newBuilder().putAllLastRunMs(state.lastRunMs).build();
        return ByteString.copyFrom(save).concat(runs.toByteString()).toByteArray();
    }

    public void prepareToMigrate(long nowMs) {
        if (!heldCalls.isEmpty()) {
            host.carryOut(takeCalls(), nowMs);
        }
    }

    /** Call it after the save writer has queued its predecessor's transactions again. */
    public void resume(long nowMs) {
        if (state.saving) {
            saveWriter.saveAfter(List.of(), this::onSaved, nowMs);
        }
    }

    public void subscribe(ToAnyActor.SubscribeWorldState subscribe, long nowMs) {
        publisher.subscribe(subscribe, nowMs);
    }

    /** Ends each step of a group that has been loaded. */
    public void advance(long nowMs) {
        if (!state.saving && state.startMs <= nowMs) {
            runStartRules(nowMs);
        }
        if (nextScheduledMs() <= nowMs) {
            runSchedules(nowMs);
        }
        publisher.publish(group.encodedState().whole(), nowMs);
    }

    /** Tells the nodes not to wait for a state whose save cannot be loaded. */
    public void publishFailure(long nowMs) {
        publisher.publish(null, nowMs);
    }

    /** When to call {@link #advance}. */
    public long dueMs() {
        return Math.min(
                publisher.dueMs(), state.saving ? StateMachine.NEVER : Math.min(state.startMs, nextScheduledMs()));
    }

    /** A scheduled rule may read the other states, so it waits until this node has them. */
    private long nextScheduledMs() {
        return state.saving || !bus.worldStates().isComplete() ? StateMachine.NEVER : scheduledMs;
    }

    private void runStartRules(long nowMs) {
        host.holdCheckpoint();
        state.startMs = StateMachine.NEVER;
        List<Effects> held = new ArrayList<>();
        rules.firstStarts.forEach((name, rule) -> {
            if (!state.lastRunMs.containsKey(name) && start(name, Cause.hash(type + " " + name), rule, held, nowMs)) {
                state.lastRunMs.put(name, nowMs);
            }
        });
        for (int i = 0; i < rules.starts.size(); i++) {
            if (!state.started.contains(i) && start("onStart", 0, rules.starts.get(i), held, nowMs)) {
                state.started.add(i);
            }
        }
        saveAndSend(held, nowMs);
    }

    private boolean start(String name, long cause, WorldKind.Rule rule, List<Effects> held, long nowMs) {
        Effects effects = group.attempt(type + " " + name, cause, true, rule, nowMs);
        if (effects == null) {
            state.startMs = nowMs + RETRY_START_MS;
            return false;
        }
        held.add(effects);
        return true;
    }

    /** A schedule that is new to the save counts from now. */
    private void runSchedules(long nowMs) {
        List<Effects> held = new ArrayList<>();
        host.holdCheckpoint();
        scheduledMs = StateMachine.NEVER;
        for (Map.Entry<String, WorldRules.Scheduled> entry : rules.schedules.entrySet()) {
            String name = type + " " + entry.getKey();
            WorldRules.Scheduled schedule = entry.getValue();
            long lastMs = state.lastRunMs.getOrDefault(entry.getKey(), 0L);
            long dueMs = schedule.times().nextAfter(lastMs);
            if (dueMs <= nowMs) {
                long cause = Cause.hash(Cause.hash(name), dueMs);
                Effects effects = lastMs == 0 ? null : group.attempt(name, cause, false, schedule.rule(), nowMs);
                if (effects != null) {
                    held.add(effects);
                }
                state.lastRunMs.put(entry.getKey(), nowMs);
                dueMs = schedule.times().nextAfter(nowMs);
            }
            scheduledMs = Math.min(scheduledMs, dueMs);
        }
        saveAndSend(held, nowMs);
    }

    private void saveAndSend(List<Effects> ran, long nowMs) {
        List<ActorMessage.Transact> transactions = new ArrayList<>();
        for (Effects effects : ran) {
            heldCalls.addAll(effects.calls());
            for (Envelope envelope : effects.envelopes()) {
                if (envelope.content() instanceof ActorMessage.Transact transact) {
                    transactions.add(transact);
                } else {
                    state.held.add(envelope);
                }
            }
        }
        state.saving = true;
        saveWriter.saveAfter(transactions, this::onSaved, nowMs);
    }

    private void onSaved(long nowMs) {
        state.saving = false;
        if (state.startMs == StateMachine.NEVER) {
            host.releaseCheckpoint();
        }
        Effects effects = takeCalls();
        effects.envelopes().addAll(state.held);
        state.held.clear();
        host.carryOut(effects, nowMs);
    }

    private Effects takeCalls() {
        Effects effects = new Effects();
        effects.calls().addAll(heldCalls);
        heldCalls.clear();
        return effects;
    }
}
