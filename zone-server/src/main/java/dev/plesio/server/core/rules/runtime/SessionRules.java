package dev.plesio.server.core.rules.runtime;

import dev.plesio.game.Parting;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Solids;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.entity.Cause;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.entity.PersistentRefs;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.rules.definition.EventRules;
import dev.plesio.server.core.rules.definition.Handlers;
import dev.plesio.server.core.runtime.ActorAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the rules for a player's arrival and departure: {@code onJoin}, {@code onResume}, {@code onDisconnect} and {@code onLeave}. */
record SessionRules(EventRules events, ZoneEnvironment environment, RuleExecutor executor) {
    private static final Duration MAX_LINGER = Duration.ofMinutes(10);

    /**
     * Runs {@code onJoin}, and the rule for the login rule's message. A player who cannot join here is returned
     * {@linkplain GameplayState#isRemoved removed}, and the effects of its rules are discarded.
     */
    RuleEntity join(RuleEntity entity, long nowMs) {
        PersistentRefs refs = entity.gameplay().refs();
        if (!canReturn(entity.track().motion().position(), refs.placedMs())) {
            return entity.in(GameplayState.Phase.MISPLACED);
        }
        List<Effects> held = new ArrayList<>();
        RuleEntity after = new SessionRules(events, environment, executor.holding(held))
                .runJoinRules(entity.with(refs.placedAt(0)), nowMs);
        if (after == null) {
            return entity.in(GameplayState.Phase.REJECTED);
        }
        held.forEach(effects -> executor.emit(effects, nowMs));
        return after;
    }

    /**
     * Whether a saved position is still valid: its instance has not restarted, and it is on open ground or in a
     * doorway. A solid that was built there does not count, since the player can walk out of it.
     */
    private boolean canReturn(Vec3 position, long placedMs) {
        if (placedMs == 0) {
            return true;
        }
        Terrain terrain = environment.world().terrain().with(Solids.NONE);
        return !(environment.key().world().isInstance() && environment.startedMs() > placedMs)
                && (terrain.geometry().isOpen(position)
                        || terrain.with(List.of()).geometry().isOpen(position));
    }

    /** Null if a rule throws. */
    private @Nullable RuleEntity runJoinRules(RuleEntity entity, long nowMs) {
        RuleEntity joined = events.onJoin().isEmpty()
                ? executor.edit(entity, 0, nowMs, nowMs, player -> {})
                : executor.attemptAll("onJoin", events.onJoin(), entity, 0, nowMs);
        return joined != null
                        && joined.gameplay().timers().hasLoginMessage()
                        && joined.world().equals(entity.world())
                ? takeLoginMessage(joined, nowMs)
                : joined;
    }

    /** Runs the rule for the login rule's message, if a teleport has delayed it. The login ends if that throws. */
    RuleEntity takeDelayedLoginMessage(RuleEntity entity, long nowMs) {
        RuleEntity handled = takeLoginMessage(entity, nowMs);
        return handled != null
                ? handled
                : reject(entity.with(entity.gameplay().timers().withoutTimer(0)), nowMs);
    }

    /** Null if the rule for the login rule's message throws. */
    private @Nullable RuleEntity takeLoginMessage(RuleEntity entity, long nowMs) {
        PendingTimers timers = entity.gameplay().timers();
        EncodedMessage loginMessage = timers.timers().get(0).message();
        return runLoginMessageRule(entity.with(timers.withoutTimer(0)), loginMessage, 0, nowMs);
    }

    private @Nullable RuleEntity runLoginMessageRule(
            RuleEntity entity, EncodedMessage loginMessage, long cause, long nowMs) {
        Handlers.Step<EntityDraft> step =
                executor.kindOf(entity).handlers.handle(entity.gameplay().timers(), loginMessage, 0, cause, null);
        return step.rule() == null ? entity : executor.attempt(entity, step, nowMs);
    }

    /** Ends the login of a player who is in the world already. */
    private RuleEntity reject(RuleEntity entity, long nowMs) {
        tellPlayer(entity, new ActorMessage.Rejected(), nowMs);
        return entity;
    }

    private void tellPlayer(RuleEntity entity, ActorMessage.Content content, long nowMs) {
        executor.emit(Effects.of(new Envelope(new ActorAddress.OfPlayer(entity.id()), content)), nowMs);
    }

    RuleEntity resume(RuleEntity entity, @Nullable EncodedMessage loginMessage, long cause, long nowMs) {
        RuleEntity resumed = executor.attemptAll("onResume", events.onResume(), entity, cause, nowMs);
        if (resumed == null) {
            return reject(entity, nowMs);
        }
        if (loginMessage == null) {
            return resumed;
        }
        if (!resumed.world().equals(entity.world())) {
            return resumed.with(resumed.gameplay().withLoginMessage(loginMessage));
        }
        RuleEntity handled = runLoginMessageRule(resumed, loginMessage, Cause.hash(cause, 1), nowMs);
        return handled != null ? handled : reject(resumed, nowMs);
    }

    /** Asks the game how long the avatar lingers. If the rule throws, it lingers as after a lost connection. */
    RuleEntity disconnect(RuleEntity entity, ActorMessage.Disconnected disconnected, long cause, long nowMs) {
        long[] lengthMs = {-1};
        RuleEntity after = executor.attempt(
                "onDisconnect",
                executor.playerDraft(entity, cause, nowMs),
                (zone, player) -> lengthMs[0] = lingerMs(zone, player, disconnected.parting()));
        tellPlayer(entity, new ActorMessage.Linger(disconnected.timeMs(), lengthMs[0]), nowMs);
        return after != null ? after : entity;
    }

    /** Runs the {@code onDisconnect} rule. Negative if this version of the game has none. */
    private long lingerMs(Zone zone, Player player, Parting parting) {
        Rules.DisconnectRule rule = events.onDisconnect();
        if (rule == null) {
            return -1;
        }
        Duration length = rule.linger(zone, player, parting);
        if (length.isNegative() || length.compareTo(MAX_LINGER) > 0) {
            throw new IllegalArgumentException("a player lingers for up to ten minutes, and not for " + length);
        }
        return length.toMillis();
    }

    RuleEntity leaveIfNothingPending(RuleEntity entity, long cause, long nowMs) {
        if (entity.gameplay().timers().awaitsAnswer()) {
            return entity.in(GameplayState.Phase.SETTLING);
        }
        RuleEntity left = executor.runAll("onLeave", events.onLeave(), entity, cause, nowMs);
        return entity.with(left.gameplay().in(GameplayState.Phase.REMOVED));
    }
}
