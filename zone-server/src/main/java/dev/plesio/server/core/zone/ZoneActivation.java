package dev.plesio.server.core.zone;

import dev.plesio.game.Rules;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.ZoneRange;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a zone's game is running. It starts when a player comes near, and sleeps once no player has been near
 * the zone or any of its unsaved NPCs for a while. An instance starts and sleeps as a whole.
 *
 * <p>A start rule that throws has no effect, so its doors stay open and its NPCs are missing. It is run again with
 * backoff until it succeeds. Players are let in meanwhile, or one bad rule would lock everyone out.
 */
final class ZoneActivation extends ZonePart {
    private static final long SLEEP_AFTER_MS = 30_000;
    private static final long CHECK_MS = 5_000;
    private static final long MIN_RETRY_MS = 1_000;
    private static final long MAX_RETRY_MS = 60_000;

    /** How long the start rules wait for the zone's lasting NPCs. Shorter than the wait after which a zone is closed. */
    private static final long LOAD_WAIT_MS = 800;

    static final class State {
        private long startedMs;
        private boolean started;
        private boolean pinned;
        private long neededMs;
        private long checkMs = StateMachine.NEVER;

        /** The start rules that have succeeded since the start, by their order in the game. */
        private final Set<Integer> succeeded = new LinkedHashSet<>();

        /** Whether they have run at all since then. */
        private boolean hasRun;

        /** When the others run again. */
        private long retryMs = StateMachine.NEVER;
    }

    private final State state;
    private final OwnedEntities entities;

    private final LongPredicate firstStarts;

    /** @param firstStarts runs the first-start rules that are due at a time, and returns false if one has failed */
    ZoneActivation(State state, ZoneServices services, OwnedEntities entities, LongPredicate firstStarts) {
        super(services);
        this.state = state;
        this.entities = entities;
        this.firstStarts = firstStarts;

        environment.setStartedMs(state.startedMs);
    }

    /** Returns whether the zone's game starts now. Call {@link #runStartRules} once it has loaded. */
    boolean start(long nowMs) {
        hold(nowMs);
        if (state.started) {
            return false;
        }
        state.started = true;
        state.startedMs = nowMs;
        environment.setStartedMs(nowMs);
        state.succeeded.clear();
        state.hasRun = false;
        state.retryMs = nowMs + LOAD_WAIT_MS;
        return true;
    }

    boolean hasRunStartRules() {
        return state.hasRun;
    }

    boolean isStarted() {
        return state.started;
    }

    /** Puts off the zone's sleep, without starting its game. */
    void hold(long nowMs) {
        state.neededMs = nowMs;
        state.checkMs = Math.min(state.checkMs, nowMs + CHECK_MS);
    }

    /** What a rule leaves in a sleeping zone is cleaned up at its next sleep, and does not start its game. */
    void scheduleSleep(long nowMs) {
        if (isAsleep()) {
            hold(nowMs);
        }
    }

    /** When its first player comes, the rest of an instance must not wait for the next check. */
    void noteArrival(long nowMs) {
        if (key.world().isInstance() && !entities.hasPlayers()) {
            state.checkMs = Math.min(state.checkMs, nowMs + 1);
        }
    }

    void setPinned(boolean newPinned, long nowMs) {
        hold(nowMs);
        state.pinned = newPinned;
        changes.critical(ZoneCheckpoint.ACTIVATION);
    }

    /** Null while there is nothing to continue after a crash. */
    ZoneCheckpoint.@Nullable Activation record() {
        return state.started || state.pinned
                ? new ZoneCheckpoint.Activation(
                        state.startedMs, state.started, state.pinned, List.copyOf(state.succeeded))
                : null;
    }

    /** Only the start rules that had failed run again. */
    void recover(ZoneCheckpoint.Activation record, long nowMs) {
        hold(nowMs);
        state.started = record.started();
        state.startedMs = record.startedMs();
        state.hasRun = record.started();
        state.pinned = record.pinned();
        state.succeeded.addAll(record.succeeded());
        state.retryMs = record.started() ? nowMs + MIN_RETRY_MS : StateMachine.NEVER;
        environment.setStartedMs(record.startedMs());
    }

    /** Returns whether the zone falls asleep now. It is {@code watched} if any client can see into it. */
    boolean wake(boolean watched, long nowMs) {
        if (state.retryMs <= nowMs) {
            runStartRules(nowMs);
        }
        if (state.checkMs > nowMs) {
            return false;
        }
        state.checkMs = nowMs + CHECK_MS;
        if (watched || entities.hasPlayers() || (state.pinned && !key.world().isInstance())) {
            state.neededMs = nowMs;
            keepOthersAwake();
        } else if (nowMs - state.neededMs >= SLEEP_AFTER_MS) {
            changes.critical(ZoneCheckpoint.ACTIVATION);
            state.started = false;
            state.pinned = false;
            state.checkMs = StateMachine.NEVER;
            state.retryMs = StateMachine.NEVER;
            return true;
        }
        return false;
    }

    long dueMs() {
        return Math.min(state.checkMs, state.retryMs);
    }

    boolean isAsleep() {
        return state.checkMs == StateMachine.NEVER;
    }

    /** Runs those that have yet to succeed. Each wait for a retry is as long as the zone has been awake, so it doubles. */
    void runStartRules(long nowMs) {
        changes.critical(ZoneCheckpoint.ACTIVATION);
        state.hasRun = true;
        List<Rules.ZoneRule> rules = config.game().events().onZoneStart();
        for (int i = 0; i < rules.size(); i++) {
            if (!state.succeeded.contains(i) && ruleRunner.runZoneStart(rules.get(i), nowMs)) {
                state.succeeded.add(i);
            }
        }
        boolean succeeded = firstStarts.test(nowMs) && state.succeeded.size() >= rules.size();
        long waitMs = Math.min(MAX_RETRY_MS, Math.max(MIN_RETRY_MS, nowMs - state.startedMs));
        state.retryMs = succeeded ? StateMachine.NEVER : nowMs + waitMs;
    }

    private void keepOthersAwake() {
        Set<ZoneKey> others = new LinkedHashSet<>();
        boolean whole = key.world().isInstance() && entities.hasPlayers();
        if (whole) {
            ZoneKey first = world().firstZone().in(key.world());
            new ZoneRange(first, world().lastZone().in(key.world())).forEach(others::add);
        } else {
            entities.nonResident().stream()
                    .filter(owned -> owned.entity.isNpc() && !environment.lasts(owned.entity))
                    .forEach(npc -> others.add(environment.trackerOf(npc.entity.id())));
        }
        others.remove(key);
        others.forEach(zone -> bus.toZone(zone, new ToZone.StayAwake(whole)));
    }
}
