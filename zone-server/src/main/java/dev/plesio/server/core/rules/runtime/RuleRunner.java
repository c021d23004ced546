package dev.plesio.server.core.rules.runtime;

import com.google.protobuf.Message;
import dev.plesio.game.Address;
import dev.plesio.game.Answer;
import dev.plesio.game.Entity;
import dev.plesio.game.Move;
import dev.plesio.game.Place;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Terrain;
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
import dev.plesio.server.core.persistence.StatePatches;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.definition.Handlers;
import dev.plesio.server.core.rules.definition.KindRules;
import dev.plesio.server.core.rules.definition.MessageType;
import dev.plesio.server.core.rules.query.SpatialQueries;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.saves.v1.Saves;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Runs the game's rules for a zone. Each method takes an entity, and returns it as it is afterwards. */
public final class RuleRunner {
    /** What the game has made of a move. */
    public record Checked(RuleEntity entity, boolean allowed) {}

    /** What a rule has left of its entity, and done besides. */
    private record Result(RuleEntity entity, Effects effects) {}

    private final GameDefinition game;
    private final ZoneEnvironment environment;
    private final RuleSandbox sandbox;
    private final ObjLongConsumer<Effects> zone;

    /** The zone is given the effects of each rule that succeeds, and the time. */
    public RuleRunner(
            GameDefinition game, ZoneEnvironment environment, RuleSandbox sandbox, ObjLongConsumer<Effects> zone) {
        this.game = game;
        this.environment = environment;
        this.sandbox = sandbox;
        this.zone = zone;
    }

    public void startZone(long nowMs) {
        game.zoneRules.forEach(
                rule -> perform("onZoneStart", rule, new ZoneRuleContext(game, environment, nowMs, nowMs).atStart()));
    }

    /** Returns false if the rule throws. It happens once in a zone's life, and at each start of an instance. */
    public boolean startFirst(String name, Rules.ZoneRule rule, long nowMs) {
        ZoneRuleContext turn = new ZoneRuleContext(game, environment, nowMs, nowMs);
        turn.causedBy(environment.key.world().isInstance() ? 0 : Cause.hash(environment.key + " " + name));
        return perform("onFirstStart " + name, rule, turn);
    }

    /** Returns false if the rule throws. */
    public boolean perform(String name, Rules.ZoneRule rule, long nowMs) {
        return perform(name, rule, new ZoneRuleContext(game, environment, nowMs, nowMs));
    }

    private boolean perform(String name, Rules.ZoneRule rule, ZoneRuleContext turn) {
        Effects effects = sandbox.run(name, () -> {
            rule.run(turn);
            return turn.finish();
        });
        turn.end();
        if (effects != null) {
            zone.accept(effects, turn.nowMs());
        }
        return effects != null;
    }

    public RuleEntity perform(String name, RuleEntity entity, Rules.EntityRule<Subject> rule, long nowMs) {
        return run(name, entity, nowMs, draft -> rule.run(draft.turn, draft));
    }

    /**
     * What the login rule has sent, and saved timers that are due, are taken before anyone sees the player. One who cannot
     * join here is returned {@linkplain GameplayState#isRemoved removed}, and nothing remains of its rules.
     */
    public RuleEntity join(RuleEntity entity, long nowMs) {
        GameplayState gameplay = entity.gameplay();
        if (!canReturn(entity.track().motion().position(), gameplay.refs().placedMs())) {
            return entity.with(gameplay.in(GameplayState.Phase.MISPLACED));
        }
        List<Effects> held = new ArrayList<>();
        RuleEntity after = new RuleRunner(game, environment, sandbox, (effects, thenMs) -> held.add(effects))
                .admit(entity.with(gameplay.with(gameplay.refs().placedAt(0))), nowMs);
        if (after == null) {
            return entity.with(gameplay.in(GameplayState.Phase.REJECTED));
        }
        held.forEach(effects -> zone.accept(effects, nowMs));
        while (after.gameplay().timers().dueMs() <= nowMs
                && !after.gameplay().isFull()
                && after.world().equals(entity.world())) {
            after = takeDue(after, nowMs);
        }
        return after;
    }

    /** A saved place must be in the very instance that was left, and on open ground or an open door. */
    private boolean canReturn(Vec3 position, long placedMs) {
        if (placedMs == 0) {
            return true;
        }
        Terrain terrain = environment.world().terrain();
        return !(environment.key.world().isInstance() && environment.startedMs() > placedMs)
                && (terrain.isOpen(position) || terrain.with(List.of()).isOpen(position));
    }

    /** Null if a rule throws. */
    private @Nullable RuleEntity admit(RuleEntity entity, long nowMs) {
        RuleEntity joined = game.joinRules.isEmpty()
                ? edit(entity, 0, nowMs, nowMs, player -> {})
                : attemptAll("onJoin", game.joinRules, draftOf(entity, 0, 0, nowMs));
        return joined != null
                        && joined.gameplay().timers().hasGreeting()
                        && joined.world().equals(entity.world())
                ? takeGreeting(joined, nowMs)
                : joined;
    }

    /** Null if the rule for the login rule's message throws. */
    private @Nullable RuleEntity takeGreeting(RuleEntity entity, long nowMs) {
        PendingTimers timers = entity.gameplay().timers();
        return greet(
                entity.with(entity.gameplay().with(timers.withoutTimer(0))),
                timers.timers().get(0).message(),
                0,
                nowMs);
    }

    private @Nullable RuleEntity greet(RuleEntity entity, EncodedMessage greeting, long cause, long nowMs) {
        Handlers.Step<EntityDraft> step =
                kindOf(entity).handlers.handle(entity.gameplay().timers(), greeting, 0, cause, null);
        Handlers.Rule<EntityDraft> rule = step.rule();
        return rule == null ? entity : attempt(step.name(), draftOf(entity, 0, cause, nowMs), rule::run);
    }

    /** Ends the login of a player who is in the world already. */
    private RuleEntity reject(RuleEntity entity, long nowMs) {
        zone.accept(
                Effects.of(new Envelope(new ActorAddress.OfPlayer(entity.id()), new ActorMessage.Rejected())), nowMs);
        return entity;
    }

    private RuleEntity resume(RuleEntity entity, @Nullable EncodedMessage greeting, long cause, long nowMs) {
        RuleEntity resumed = game.resumeRules.isEmpty()
                ? entity
                : attemptAll("onResume", game.resumeRules, draftOf(entity, 0, cause, nowMs));
        if (resumed == null) {
            return reject(entity, nowMs);
        }
        if (greeting == null) {
            return resumed;
        }
        if (!resumed.world().equals(entity.world())) {
            return resumed.with(resumed.gameplay().greeted(greeting));
        }
        RuleEntity greeted = greet(resumed, greeting, Cause.hash(cause, 1), nowMs);
        return greeted != null ? greeted : reject(resumed, nowMs);
    }

    public RuleEntity leave(RuleEntity entity, long nowMs) {
        return runAll("onLeave", game.leaveRules, entity, 0, nowMs);
    }

    private RuleEntity leaveIfSettled(RuleEntity entity, long cause, long nowMs) {
        return entity.gameplay().timers().isUnsettled()
                ? entity.with(entity.gameplay().in(GameplayState.Phase.SETTLING))
                : entity.with(runAll("onLeave", game.leaveRules, entity, cause, nowMs)
                        .gameplay()
                        .in(GameplayState.Phase.REMOVED));
    }

    /** Takes note of a change in the player's connection. */
    public RuleEntity restate(RuleEntity entity, ConnectionInfo connectionInfo, long nowMs) {
        RuleEntity restated = edit(entity, 0, nowMs, nowMs, player -> player.restate(connectionInfo));
        return connectionInfo.tamperings() > entity.gameplay().connectionInfo().tamperings()
                ? runAll("onTampering", game.tamperingRules, restated, 0, nowMs)
                : restated;
    }

    public boolean checksMoves() {
        return !game.moveRules.isEmpty();
    }

    /** A check that throws refuses the move. */
    public Checked checkMove(RuleEntity entity, Move move, long nowMs) {
        boolean[] allowed = {false};
        RuleEntity after = attempt(
                "onMove",
                draftOf(entity, 0, 0, nowMs),
                draft -> allowed[0] =
                        game.moveRules.stream().allMatch(rule -> rule.allows(draft.turn, (PlayerDraft) draft, move)));
        return after == null ? new Checked(entity, false) : new Checked(after, allowed[0]);
    }

    /** Judges a message, and passes it on if it is accepted. */
    public RuleEntity judge(RuleEntity entity, long command, ClientAction action, long arrivalMs, long nowMs) {
        MessageType type = game.type(action.route());
        Optional<Message> parsed = type.parse(action.payload());
        if (parsed.isEmpty()) {
            return refuse(entity, command, Refusal.REFUSAL_UNREADABLE, arrivalMs, nowMs);
        }
        Message message = parsed.get();
        // Some encodings are shorter than the one that is passed on.
        if (message.getSerializedSize() > type.route().getMaxBytes()) {
            return refuse(entity, command, Refusal.REFUSAL_TOO_LARGE, arrivalMs, nowMs);
        }
        if (NpcIds.isNpc(action.to())
                || (!action.channel().isEmpty()
                        && !entity.gameplay().lists().channels().contains(action.channel()))) {
            return refuse(entity, command, Refusal.REFUSAL_WRONG_ADDRESS, arrivalMs, nowMs);
        }
        ZoneRuleContext turn = new ZoneRuleContext(game, environment, arrivalMs, nowMs);
        PlayerDraft player = turn.of(entity, command, action);
        RuleEntity after = attempt(type.route().getName(), player, draft -> {
            Verdict verdict = type.rule() == null
                    ? Verdict.accept()
                    : type.rule().judge(turn, player, message, new Address(action.to(), action.channel()));
            player.give(verdict, type.route(), message, action);
        });
        return after != null ? after : refuse(entity, command, Refusal.REFUSAL_RULE_FAILED, arrivalMs, nowMs);
    }

    public RuleEntity refuse(RuleEntity entity, long command, Refusal refusal, long arrivalMs, long nowMs) {
        return answer(entity, Wire.Verdict.newBuilder().setCommand(command).setRefusal(refusal), arrivalMs, nowMs);
    }

    /** Tells the client a verdict that no rule had a part in. */
    public RuleEntity answer(RuleEntity entity, Wire.Verdict.Builder verdict, long arrivalMs, long nowMs) {
        return edit(entity, 0, arrivalMs, nowMs, player -> player.tell(verdict));
    }

    /** Runs the rule for a message, an answer, or news from the entity's keeper. */
    public RuleEntity take(RuleEntity entity, long message, ActorMessage.ForRule content, long nowMs) {
        PendingTimers timers = entity.gameplay().timers().taking(message);
        if (content instanceof ActorMessage.RuleMessage || content instanceof ActorMessage.Reply) {
            return step(entity, kindOf(entity).handlers.take(timers, content), nowMs);
        }
        RuleEntity taken = entity.with(entity.gameplay().with(timers));
        if (content instanceof ActorMessage.InventoryUpdate inventoryUpdate) {
            return taken.with(taken.gameplay().with(taken.gameplay().refs().stocked(inventoryUpdate.inventory())));
        }
        if (content instanceof ActorMessage.StatePatch statePatch) {
            return amend(taken, statePatch, nowMs);
        }
        long cause = Cause.hash(HashCommon.mix(entity.id()), message);
        if (content instanceof ActorMessage.Resumed resumed) {
            RuleEntity shown = taken.gameplay().isSettling()
                    ? taken.with(taken.gameplay().in(GameplayState.Phase.PLAYING))
                    : taken;
            return resume(shown, resumed.greeting(), cause, nowMs);
        }
        return content instanceof ActorMessage.Disconnected disconnected
                ? part(taken, disconnected, cause, nowMs)
                : leaveIfSettled(taken, cause, nowMs);
    }

    private RuleEntity amend(RuleEntity entity, ActorMessage.StatePatch statePatch, long nowMs) {
        PersistentRefs refs = entity.gameplay().refs();
        if (statePatch.number() <= refs.amended()) {
            return entity;
        }
        Saves.Amendment amendment = StatePatches.unpack(statePatch.statePatch());
        KindRules kind = kindOf(entity);
        RuleEntity taken = entity.with(entity.gameplay().with(refs.amendedTo(statePatch.number())));
        return kind.name().equals(amendment.getKind())
                ? run(
                        "the saving of " + kind.name(),
                        taken,
                        nowMs,
                        draft ->
                                draft.setState(StatePatches.applied(amendment, draft.state(kind.prototype.getClass()))))
                : taken;
    }

    /** The keeper is told no length if the rule throws, and then takes that for a lost connection. */
    private RuleEntity part(RuleEntity entity, ActorMessage.Disconnected disconnected, long cause, long nowMs) {
        long[] lengthMs = {-1};
        RuleEntity after = attempt(
                "onDisconnect",
                draftOf(entity, 0, cause, nowMs),
                draft -> lengthMs[0] = game.lingerMs(draft.turn, (PlayerDraft) draft, disconnected.parting()));
        zone.accept(
                Effects.of(new Envelope(
                        new ActorAddress.OfPlayer(entity.id()),
                        new ActorMessage.Linger(disconnected.timeMs(), lengthMs[0]))),
                nowMs);
        return after != null ? after : entity;
    }

    /** Acts on the first timer or time limit that is up. */
    public RuleEntity takeDue(RuleEntity entity, long nowMs) {
        PendingTimers timers = entity.gameplay().timers();
        if (timers.hasGreeting()) {
            RuleEntity greeted = takeGreeting(entity, nowMs);
            return greeted != null
                    ? greeted
                    : reject(entity.with(entity.gameplay().with(timers.withoutTimer(0))), nowMs);
        }
        Handlers.Step<EntityDraft> step = kindOf(entity).handlers.due(timers, nowMs);
        if (step != null) {
            return step(entity, step, nowMs);
        }
        return timers.deferred().stream()
                .filter(action -> action.dueMs() <= nowMs)
                .findFirst()
                .map(late -> edit(
                        entity,
                        late.command(),
                        nowMs,
                        nowMs,
                        player -> player.refuseDeferred(Refusal.REFUSAL_TIMED_OUT)))
                .orElse(entity);
    }

    public RuleEntity recur(RuleEntity entity, KindRules.Periodic periodic, long nowMs) {
        return run(periodic.name, entity, nowMs, periodic.rule);
    }

    public RuleEntity cross(RuleEntity entity, Place place, boolean entering, long nowMs) {
        RuleEntity after = entity;
        for (KindRules.AtPlace at : kindOf(entity).atPlaces) {
            if (at.entering() == entering
                    && place.is(at.place())
                    && !after.gameplay().isRemoved()) {
                after = run(at.name(), after, nowMs, draft -> at.rule().accept(draft, place));
            }
        }
        return after;
    }

    /** The others that an entity has come near on a straight way, in the order in which it met them. */
    public List<Entity> passedBy(long id, Vec3 from, Vec3 to, double radiusM, long nowMs) {
        return new SpatialQueries(game, environment, id, null, null, nowMs).passing(from, to, radiusM);
    }

    public RuleEntity touch(RuleEntity entity, Entity other, long nowMs) {
        KindRules kind = kindOf(entity);
        KindRules.Touch touch = kind.touch;
        return touch == null
                ? entity
                : run(
                        kind.name() + " onTouch",
                        entity,
                        nowMs,
                        draft -> touch.rule().accept(draft, other));
    }

    public RuleEntity arrive(RuleEntity entity, long nowMs) {
        KindRules kind = kindOf(entity);
        return kind.onArrival.isEmpty()
                ? entity
                : run(
                        kind.name() + " onArrive",
                        entity,
                        nowMs,
                        draft -> kind.onArrival.forEach(rule -> rule.accept(draft)));
    }

    /** Takes an NPC on along its way. */
    public RuleEntity carryOn(RuleEntity entity, long nowMs) {
        return steer(entity, nowMs, NpcDraft::carryOn);
    }

    /** The same, after a door has opened or closed. */
    public RuleEntity findWayAgain(RuleEntity entity, long nowMs) {
        return steer(entity, nowMs, NpcDraft::findWayAgain);
    }

    private RuleEntity steer(RuleEntity entity, long nowMs, Consumer<NpcDraft> change) {
        NpcDraft npc = new NpcDraft(new ZoneRuleContext(game, environment, nowMs, nowMs), entity);
        change.accept(npc);
        return npc.finish();
    }

    private KindRules kindOf(RuleEntity entity) {
        return game.kind(entity.gameplay().encodedState().kind());
    }

    private RuleEntity step(RuleEntity entity, Handlers.Step<EntityDraft> step, long nowMs) {
        RuleEntity taken = entity.with(entity.gameplay().with(step.timers()));
        Handlers.Rule<EntityDraft> rule = step.rule();
        RuleEntity after = rule == null
                ? null
                : attempt(
                        step.name(),
                        draftOf(taken, step.action(), step.cause(), nowMs),
                        draft -> draft.turn.reply(step.replyTo(), rule.run(draft)));
        if (after != null) {
            return after;
        }
        if (step.replyTo() != null) {
            zone.accept(Effects.of(step.replyTo().answer(Answer.Outcome.FAILED, null)), nowMs);
        }
        return step.action() == 0
                ? taken
                : edit(
                        taken,
                        step.action(),
                        nowMs,
                        nowMs,
                        player -> player.refuseDeferred(Refusal.REFUSAL_RULE_FAILED));
    }

    private EntityDraft draftOf(RuleEntity entity, long action, long cause, long nowMs) {
        ZoneRuleContext turn = new ZoneRuleContext(game, environment, nowMs, nowMs);
        turn.causedBy(cause);
        return turn.of(entity, action);
    }

    private RuleEntity runAll(
            String name, List<Rules.EntityRule<Player>> rules, RuleEntity entity, long cause, long nowMs) {
        RuleEntity after = rules.isEmpty() ? null : attemptAll(name, rules, draftOf(entity, 0, cause, nowMs));
        return after != null ? after : entity;
    }

    private @Nullable RuleEntity attemptAll(String name, List<Rules.EntityRule<Player>> rules, EntityDraft player) {
        return attempt(name, player, draft -> rules.forEach(rule -> rule.run(draft.turn, (PlayerDraft) draft)));
    }

    /** The entity is unchanged if the rule throws. */
    private RuleEntity run(String name, RuleEntity entity, long nowMs, Consumer<EntityDraft> rule) {
        RuleEntity after = attempt(name, draftOf(entity, 0, 0, nowMs), rule);
        return after != null ? after : entity;
    }

    /** Null if the rule throws. */
    private @Nullable RuleEntity attempt(String name, EntityDraft draft, Consumer<EntityDraft> rule) {
        Result result = sandbox.run(name, draft, () -> {
            rule.accept(draft);
            return new Result(draft.finish(), draft.turn.finish());
        });
        if (result == null) {
            draft.turn.end();
            return null;
        }
        countRefusals(draft);
        zone.accept(result.effects, draft.turn.nowMs());
        return result.entity;
    }

    /** Changes a player without any of the game's code. */
    private RuleEntity edit(RuleEntity entity, long action, long arrivalMs, long nowMs, Consumer<PlayerDraft> change) {
        PlayerDraft player =
                new PlayerDraft(new ZoneRuleContext(game, environment, arrivalMs, nowMs), entity, action, nowMs);
        change.accept(player);
        countRefusals(player);
        return player.finish();
    }

    private void countRefusals(EntityDraft draft) {
        if (draft instanceof PlayerDraft player) {
            for (Wire.Verdict.Builder verdict : player.verdicts()) {
                if (verdict.getRefusalValue() != 0) {
                    sandbox.count(verdict.getRefusal());
                }
            }
        }
    }
}
