package dev.plesio.server.core.rules.runtime;

import com.google.protobuf.Message;
import dev.plesio.game.Address;
import dev.plesio.game.Entity;
import dev.plesio.game.Kind;
import dev.plesio.game.Landing;
import dev.plesio.game.Move;
import dev.plesio.game.Place;
import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.entity.Cause;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.entity.PersistentRefs;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientAction;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.persistence.PaidTimers;
import dev.plesio.server.core.persistence.StatePatches;
import dev.plesio.server.core.persistence.store.Area;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.definition.Handlers;
import dev.plesio.server.core.rules.definition.KindRules;
import dev.plesio.server.core.rules.definition.MessageType;
import dev.plesio.server.core.rules.query.SpatialQueries;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.saves.v1.Saves;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjLongConsumer;

/** A zone's entry point to the game's rules. Most methods take an entity, and return it with the rules' changes. */
public final class RuleRunner {
    /** The result of the {@code onMove} rules. */
    public record Checked(RuleEntity entity, boolean allowed) {}

    private final GameDefinition game;
    private final ZoneEnvironment environment;
    private final RuleSandbox sandbox;
    private final RuleExecutor executor;
    private final SessionRules sessions;

    /** {@code zone} receives the effects of each rule that succeeds, with the time. */
    public RuleRunner(
            ZoneEnvironment environment, RuleSandbox sandbox, Counters counters, ObjLongConsumer<Effects> zone) {
        this.game = environment.config.game();
        this.environment = environment;
        this.sandbox = sandbox;
        this.executor = new RuleExecutor(environment, sandbox, counters, zone);
        this.sessions = new SessionRules(game.events(), environment, executor);
    }

    /** Logs that the rule that has just run has hit a limit. */
    public void overLimit(String outcome) {
        sandbox.overLimit(outcome);
    }

    /** Runs one of the {@code onZoneStart} rules. Returns false if it throws. */
    public boolean runZoneStart(Rules.ZoneRule rule, long nowMs) {
        ZoneRuleContext context = executor.context(0, nowMs);
        context.starting = true;
        return executor.runForZone("onZoneStart", rule, context);
    }

    /**
     * Runs an {@code onFirstStart} rule, and returns false if it throws. Such a rule runs once in a zone's life, or at
     * each start of an instance.
     */
    public boolean runFirstStart(String name, Rules.ZoneRule rule, List<Area> startedAreas, long nowMs) {
        long cause = environment.key().world().isInstance() ? 0 : Cause.hash(environment.key() + " " + name);
        ZoneRuleContext context = executor.context(cause, nowMs);
        context.startedAreas = startedAreas;
        return executor.runForZone("onFirstStart " + name, rule, context);
    }

    /** Returns false if the rule throws. */
    public boolean perform(String name, Rules.ZoneRule rule, long nowMs) {
        return executor.runForZone(name, rule, executor.context(0, nowMs));
    }

    /** The message is dropped if only another node's version of the game has a rule for it. */
    public void runZoneMessage(ActorMessage.ZoneMessage sent, long nowMs) {
        String type = sent.message().type();
        Rules.ZoneHandler<EncodedMessage> rule = game.events().onZoneMessage().get(type);
        if (rule != null) {
            executor.runForZone(
                    "onZoneMessage " + type,
                    zone -> rule.handle(zone, sent.message()),
                    executor.context(sent.id(), nowMs));
        }
    }

    public RuleEntity perform(String name, RuleEntity entity, Rules.EntityRule<Subject> rule, long nowMs) {
        return executor.run(name, entity, rule, nowMs);
    }

    /** A player's saved timers that are due fire before anyone sees it. See {@link SessionRules#join}. */
    public RuleEntity join(RuleEntity entity, long nowMs) {
        RuleEntity after = sessions.join(entity, nowMs);
        while (!after.gameplay().isRemoved()
                && after.gameplay().timers().dueMs() <= nowMs
                && !after.gameplay().isFull()
                && after.world().equals(entity.world())) {
            after = runDue(after, nowMs);
        }
        return after;
    }

    public RuleEntity leave(RuleEntity entity, long nowMs) {
        return executor.runAll("onLeave", game.events().onLeave(), entity, 0, nowMs);
    }

    /** Records a change in the player's connection, and runs {@code onTampering} if the client failed a challenge. */
    public RuleEntity updateConnection(RuleEntity entity, ConnectionInfo connectionInfo, long nowMs) {
        RuleEntity updated = executor.edit(entity, 0, nowMs, nowMs, player -> player.setConnectionInfo(connectionInfo));
        return connectionInfo.tamperings() > entity.gameplay().connectionInfo().tamperings()
                ? executor.runAll("onTampering", game.events().onTampering(), updated, 0, nowMs)
                : updated;
    }

    public boolean checksMoves() {
        return !game.events().onMove().isEmpty();
    }

    /** Runs the {@code onMove} rules. If one throws, the move is refused. */
    public Checked checkMove(RuleEntity entity, Move move, long nowMs) {
        boolean[] allowed = {false};
        RuleEntity after = executor.attempt("onMove", executor.playerDraft(entity, 0, nowMs), (zone, player) -> {
            allowed[0] = game.events().onMove().stream().allMatch(rule -> rule.allows(zone, player, move));
        });
        return after == null ? new Checked(entity, false) : new Checked(after, allowed[0]);
    }

    /** Runs the rule for a client's action, and relays the action if it is accepted. */
    public RuleEntity runAction(RuleEntity entity, long command, ClientAction action, long arrivalMs, long nowMs) {
        MessageType type = game.type(action.route());
        Optional<Message> parsed = type.parse(action.payload());
        if (parsed.isEmpty()) {
            return refuse(entity, command, Refusal.REFUSAL_UNREADABLE, arrivalMs, nowMs);
        }
        Message message = parsed.get();
        // Check the size again: the re-encoded message can be longer than the payload that the gateway checked.
        if (message.getSerializedSize() > type.route().getMaxBytes()) {
            return refuse(entity, command, Refusal.REFUSAL_TOO_LARGE, arrivalMs, nowMs);
        }
        if (NpcIds.isNpc(action.to())
                || (!action.channel().isEmpty()
                        && !entity.gameplay().lists().channels().contains(action.channel()))) {
            return refuse(entity, command, Refusal.REFUSAL_WRONG_ADDRESS, arrivalMs, nowMs);
        }
        PlayerDraft draft = new ZoneRuleContext(environment, 0, arrivalMs, nowMs).draftOf(entity, command, action);
        RuleEntity after = executor.attempt(type.name(), draft, (zone, player) -> {
            Verdict verdict = type.rule() == null
                    ? Verdict.accept()
                    : type.rule().judge(zone, player, message, new Address(action.to(), action.channel()));
            player.applyVerdict(verdict, message, action);
        });
        return after != null ? after : refuse(entity, command, Refusal.REFUSAL_RULE_FAILED, arrivalMs, nowMs);
    }

    public RuleEntity refuse(RuleEntity entity, long command, Refusal refusal, long arrivalMs, long nowMs) {
        return sendVerdict(entity, Wire.Verdict.newBuilder().setCommand(command).setRefusal(refusal), arrivalMs, nowMs);
    }

    /** Sends the client a verdict without running a rule. */
    public RuleEntity sendVerdict(RuleEntity entity, Wire.Verdict.Builder verdict, long arrivalMs, long nowMs) {
        return executor.edit(entity, 0, arrivalMs, nowMs, player -> player.addVerdict(verdict));
    }

    /** Handles an actor message: a rule's message, an answer, or an update from the entity's tracker. */
    public RuleEntity receive(RuleEntity entity, long message, ActorMessage.ForRule content, long nowMs) {
        PendingTimers timers = entity.gameplay().timers().withLastActorMessage(message);
        if (content instanceof ActorMessage.RuleMessage || content instanceof ActorMessage.Reply) {
            return step(entity, executor.kindOf(entity).handlers.take(timers, content), nowMs);
        }
        RuleEntity updated = entity.with(timers);
        if (content instanceof ActorMessage.InventoryUpdate inventoryUpdate) {
            return updated.with(updated.gameplay().refs().withNewerInventory(inventoryUpdate.inventory()));
        }
        if (content instanceof ActorMessage.StatePatch statePatch) {
            return applyStatePatch(updated, statePatch, nowMs);
        }
        long cause = Cause.hash(HashCommon.mix(entity.id()), message);
        if (content instanceof ActorMessage.Resumed resumed) {
            RuleEntity shown = updated.gameplay().isSettling() ? updated.in(GameplayState.Phase.PLAYING) : updated;
            return sessions.resume(shown, resumed.loginMessage(), cause, nowMs);
        }
        return content instanceof ActorMessage.Disconnected disconnected
                ? sessions.disconnect(updated, disconnected, cause, nowMs)
                : sessions.leaveIfNothingPending(updated, cause, nowMs);
    }

    private RuleEntity applyStatePatch(RuleEntity entity, ActorMessage.StatePatch statePatch, long nowMs) {
        PersistentRefs refs = entity.gameplay().refs();
        if (statePatch.number() <= refs.lastPatch()) {
            return entity;
        }
        Saves.Amendment patch = StatePatches.unpack(statePatch.statePatch());
        KindRules kind = executor.kindOf(entity);
        RuleEntity updated = entity.with(refs.withLastPatch(statePatch.number()))
                .with(PaidTimers.with(entity.gameplay().timers(), patch.getTimersList()));
        Rules.EntityRule<Subject> apply = (zone, subject) -> subject.setState(
                StatePatches.applied(patch, subject.state(kind.prototype().getClass())));
        return kind.name().equals(patch.getKind())
                ? executor.run("the saving of " + kind.name(), updated, apply, nowMs)
                : updated;
    }

    /** Handles the earliest timer or timeout that is due. */
    public RuleEntity runDue(RuleEntity entity, long nowMs) {
        PendingTimers timers = entity.gameplay().timers();
        if (timers.hasLoginMessage()) {
            return sessions.takeDelayedLoginMessage(entity, nowMs);
        }
        Handlers.Step<EntityDraft> step = executor.kindOf(entity).handlers.due(timers, nowMs);
        if (step != null) {
            return step(entity, step, nowMs);
        }
        return timers.deferred().stream()
                .filter(action -> action.dueMs() <= nowMs)
                .findFirst()
                .map(late -> refuseDeferred(entity, late.command(), Refusal.REFUSAL_TIMED_OUT, nowMs))
                .orElse(entity);
    }

    public RuleEntity runPeriodic(RuleEntity entity, KindRules.Periodic periodic, long nowMs) {
        return executor.run(periodic.name(), entity, periodic.rule(), nowMs);
    }

    public RuleEntity runPlaceRules(RuleEntity entity, Place place, boolean entering, long nowMs) {
        RuleEntity after = entity;
        for (KindRules.AtPlace at : executor.kindOf(entity).placeRules) {
            if (at.entering() == entering
                    && place.is(at.place())
                    && !after.gameplay().isRemoved()) {
                after = executor.run(
                        at.name(), after, (zone, subject) -> at.rule().handle(zone, subject, place), nowMs);
            }
        }
        return after;
    }

    /** The entities within the radius of a straight path, in the order in which the entity passed them. */
    public List<Entity> passedBy(long id, Vec3 from, Vec3 to, double radiusM, long nowMs) {
        return new SpatialQueries(game, environment, id, null, null, nowMs).passing(from, to, radiusM);
    }

    public RuleEntity runTouchRule(RuleEntity entity, Entity other, long nowMs) {
        KindRules kind = executor.kindOf(entity);
        Kind.Handler<Subject, Entity> rule = kind.touchRule();
        return rule == null
                ? entity
                : executor.run(kind.name() + " onTouch", entity, (zone, self) -> rule.handle(zone, self, other), nowMs);
    }

    public RuleEntity runArrivalRules(RuleEntity entity, long nowMs) {
        KindRules kind = executor.kindOf(entity);
        Rules.EntityRule<Subject> all = (zone, npc) -> kind.arrivalRules.forEach(rule -> rule.run(zone, npc));
        return kind.arrivalRules.isEmpty() ? entity : executor.run(kind.name() + " onArrive", entity, all, nowMs);
    }

    /** See {@link RideRules#runNext}. */
    public RuleEntity runRideEvent(RuleEntity entity, long nowMs) {
        return new RideRules(executor).runNext(entity, nowMs);
    }

    public RuleEntity runLandingRules(RuleEntity entity, Landing landing, long nowMs) {
        KindRules kind = executor.kindOf(entity);
        Rules.EntityRule<Subject> all =
                (zone, player) -> kind.landingRules.forEach(rule -> rule.handle(zone, player, landing));
        return executor.run(kind.name() + " onLand", entity, all, nowMs);
    }

    /** Advances an NPC along its path. */
    public RuleEntity followPath(RuleEntity entity, long nowMs) {
        return new NpcDraft(executor.context(0, nowMs), entity).followPath();
    }

    /** Checks an NPC's path after a door has opened or closed, and finds a new one if it is blocked. */
    public RuleEntity repath(RuleEntity entity, long nowMs) {
        return new NpcDraft(executor.context(0, nowMs), entity).repath();
    }

    private RuleEntity step(RuleEntity entity, Handlers.Step<EntityDraft> step, long nowMs) {
        RuleEntity updated = entity.with(step.timers());
        RuleEntity after = executor.attempt(updated, step, nowMs);
        if (after != null) {
            return after;
        }
        Envelope failure = step.failure();
        if (failure != null) {
            executor.emit(Effects.of(failure), nowMs);
        }
        return step.action() == 0
                ? updated
                : refuseDeferred(updated, step.action(), Refusal.REFUSAL_RULE_FAILED, nowMs);
    }

    private RuleEntity refuseDeferred(RuleEntity entity, long command, Refusal refusal, long nowMs) {
        return executor.edit(entity, command, nowMs, nowMs, player -> player.refuseDeferred(refusal));
    }
}
