package dev.plesio.server.game;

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
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Shipment;
import dev.plesio.server.saves.v1.Saves;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Runs the game's rules for a zone. Each method takes an entity, and returns it as it is afterwards. */
public final class Referee {
    /** What the game has made of a move. */
    public record Checked(Body body, boolean allowed) {}

    /** What a rule has left of its entity, and done besides. */
    private record Result(Body body, Effects effects) {}

    private final Gameplay game;
    private final Stage stage;
    private final Guard guard;
    private final ObjLongConsumer<Effects> zone;

    /** The zone is given the effects of each rule that succeeds, and the time. */
    public Referee(Gameplay game, Stage stage, Guard guard, ObjLongConsumer<Effects> zone) {
        this.game = game;
        this.stage = stage;
        this.guard = guard;
        this.zone = zone;
    }

    public void startZone(long nowMs) {
        game.zoneRules.forEach(rule -> perform("onZoneStart", rule, new ZoneTurn(game, stage, nowMs, nowMs).atStart()));
    }

    /** Returns false if the rule throws. It happens once in a zone's life, and at each start of an instance. */
    public boolean startFirst(String name, Rules.ZoneRule rule, long nowMs) {
        ZoneTurn turn = new ZoneTurn(game, stage, nowMs, nowMs);
        turn.causedBy(stage.key.world().isInstance() ? 0 : Cause.hash(stage.key + " " + name));
        return perform("onFirstStart " + name, rule, turn);
    }

    /** Returns false if the rule throws. */
    public boolean perform(String name, Rules.ZoneRule rule, long nowMs) {
        return perform(name, rule, new ZoneTurn(game, stage, nowMs, nowMs));
    }

    private boolean perform(String name, Rules.ZoneRule rule, ZoneTurn turn) {
        Effects effects = guard.run(name, () -> {
            rule.run(turn);
            return turn.finish();
        });
        turn.end();
        if (effects != null) {
            zone.accept(effects, turn.nowMs());
        }
        return effects != null;
    }

    public Body perform(String name, Body body, Rules.EntityRule<Subject> rule, long nowMs) {
        return run(name, body, nowMs, draft -> rule.run(draft.turn, draft));
    }

    /**
     * What the login rule has sent, and saved timers that are due, are taken before anyone sees the player. One who cannot
     * join here is returned {@linkplain Persona#isRemoved removed}, and nothing remains of its rules.
     */
    public Body join(Body body, long nowMs) {
        Persona persona = body.persona();
        if (!canReturn(body.track().motion().position(), persona.belongings().placedMs())) {
            return body.with(persona.in(Persona.Phase.MISPLACED));
        }
        List<Effects> held = new ArrayList<>();
        Body after = new Referee(game, stage, guard, (effects, thenMs) -> held.add(effects))
                .admit(body.with(persona.with(persona.belongings().placedAt(0))), nowMs);
        if (after == null) {
            return body.with(persona.in(Persona.Phase.REJECTED));
        }
        held.forEach(effects -> zone.accept(effects, nowMs));
        while (after.persona().agenda().dueMs() <= nowMs
                && !after.persona().isFull()
                && after.world().equals(body.world())) {
            after = takeDue(after, nowMs);
        }
        return after;
    }

    /** A saved place must be in the very instance that was left, and on open ground or an open door. */
    private boolean canReturn(Vec3 position, long placedMs) {
        if (placedMs == 0) {
            return true;
        }
        Terrain terrain = stage.world().terrain();
        return !(stage.key.world().isInstance() && stage.startedMs() > placedMs)
                && (terrain.isOpen(position) || terrain.with(List.of()).isOpen(position));
    }

    /** Null if a rule throws. */
    private @Nullable Body admit(Body body, long nowMs) {
        Body joined = game.joinRules.isEmpty()
                ? edit(body, 0, nowMs, nowMs, player -> {})
                : attemptAll("onJoin", game.joinRules, draftOf(body, 0, 0, nowMs));
        return joined != null
                        && joined.persona().agenda().hasGreeting()
                        && joined.world().equals(body.world())
                ? takeGreeting(joined, nowMs)
                : joined;
    }

    /** Null if the rule for the login rule's message throws. */
    private @Nullable Body takeGreeting(Body body, long nowMs) {
        Agenda agenda = body.persona().agenda();
        return greet(
                body.with(body.persona().with(agenda.withoutTimer(0))),
                agenda.timers().get(0).message(),
                0,
                nowMs);
    }

    private @Nullable Body greet(Body body, Packed greeting, long cause, long nowMs) {
        Handlers.Step<Draft> step = kindOf(body).handlers.handle(body.persona().agenda(), greeting, 0, cause, null);
        Handlers.Rule<Draft> rule = step.rule();
        return rule == null ? body : attempt(step.name(), draftOf(body, 0, cause, nowMs), rule::run);
    }

    /** Ends the login of a player who is in the world already. */
    private Body reject(Body body, long nowMs) {
        zone.accept(Effects.of(new Shipment(new Mailbox.OfPlayer(body.id()), new Parcel.Rejected())), nowMs);
        return body;
    }

    private Body resume(Body body, @Nullable Packed greeting, long cause, long nowMs) {
        Body resumed = game.resumeRules.isEmpty()
                ? body
                : attemptAll("onResume", game.resumeRules, draftOf(body, 0, cause, nowMs));
        if (resumed == null) {
            return reject(body, nowMs);
        }
        if (greeting == null) {
            return resumed;
        }
        if (!resumed.world().equals(body.world())) {
            return resumed.with(resumed.persona().greeted(greeting));
        }
        Body greeted = greet(resumed, greeting, Cause.hash(cause, 1), nowMs);
        return greeted != null ? greeted : reject(resumed, nowMs);
    }

    public Body leave(Body body, long nowMs) {
        return runAll("onLeave", game.leaveRules, body, 0, nowMs);
    }

    private Body leaveIfSettled(Body body, long cause, long nowMs) {
        return body.persona().agenda().isUnsettled()
                ? body.with(body.persona().in(Persona.Phase.SETTLING))
                : body.with(runAll("onLeave", game.leaveRules, body, cause, nowMs)
                        .persona()
                        .in(Persona.Phase.REMOVED));
    }

    /** Takes note of a change in the player's connection. */
    public Body restate(Body body, Line line, long nowMs) {
        Body restated = edit(body, 0, nowMs, nowMs, player -> player.restate(line));
        return line.tamperings() > body.persona().line().tamperings()
                ? runAll("onTampering", game.tamperingRules, restated, 0, nowMs)
                : restated;
    }

    public boolean checksMoves() {
        return !game.moveRules.isEmpty();
    }

    /** A check that throws refuses the move. */
    public Checked checkMove(Body body, Move move, long nowMs) {
        boolean[] allowed = {false};
        Body after = attempt(
                "onMove",
                draftOf(body, 0, 0, nowMs),
                draft -> allowed[0] =
                        game.moveRules.stream().allMatch(rule -> rule.allows(draft.turn, (PlayerDraft) draft, move)));
        return after == null ? new Checked(body, false) : new Checked(after, allowed[0]);
    }

    /** Judges a message, and passes it on if it is accepted. */
    public Body judge(Body body, long command, Saying saying, long arrivalMs, long nowMs) {
        MessageType type = game.type(saying.route());
        Optional<Message> parsed = type.parse(saying.payload());
        if (parsed.isEmpty()) {
            return refuse(body, command, Refusal.REFUSAL_UNREADABLE, arrivalMs, nowMs);
        }
        Message message = parsed.get();
        // Some encodings are shorter than the one that is passed on.
        if (message.getSerializedSize() > type.route().getMaxBytes()) {
            return refuse(body, command, Refusal.REFUSAL_TOO_LARGE, arrivalMs, nowMs);
        }
        if (NpcIds.isNpc(saying.to())
                || (!saying.channel().isEmpty()
                        && !body.persona().lists().channels().contains(saying.channel()))) {
            return refuse(body, command, Refusal.REFUSAL_WRONG_ADDRESS, arrivalMs, nowMs);
        }
        ZoneTurn turn = new ZoneTurn(game, stage, arrivalMs, nowMs);
        PlayerDraft player = turn.of(body, command, saying);
        Body after = attempt(type.route().getName(), player, draft -> {
            Verdict verdict = type.rule() == null
                    ? Verdict.accept()
                    : type.rule().judge(turn, player, message, new Address(saying.to(), saying.channel()));
            player.give(verdict, type.route(), message, saying);
        });
        return after != null ? after : refuse(body, command, Refusal.REFUSAL_RULE_FAILED, arrivalMs, nowMs);
    }

    public Body refuse(Body body, long command, Refusal refusal, long arrivalMs, long nowMs) {
        return answer(body, Wire.Verdict.newBuilder().setCommand(command).setRefusal(refusal), arrivalMs, nowMs);
    }

    /** Tells the client a verdict that no rule had a part in. */
    public Body answer(Body body, Wire.Verdict.Builder verdict, long arrivalMs, long nowMs) {
        return edit(body, 0, arrivalMs, nowMs, player -> player.tell(verdict));
    }

    /** Runs the rule for a message, an answer, or news from the entity's keeper. */
    public Body take(Body body, long parcel, Parcel.ForRule content, long nowMs) {
        Agenda agenda = body.persona().agenda().taking(parcel);
        if (content instanceof Parcel.Note || content instanceof Parcel.Reply) {
            return step(body, kindOf(body).handlers.take(agenda, content), nowMs);
        }
        Body taken = body.with(body.persona().with(agenda));
        if (content instanceof Parcel.Stock stock) {
            return taken.with(taken.persona().with(taken.persona().belongings().stocked(stock.purse())));
        }
        if (content instanceof Parcel.Amend amend) {
            return amend(taken, amend, nowMs);
        }
        long cause = Cause.hash(HashCommon.mix(body.id()), parcel);
        if (content instanceof Parcel.Resumed resumed) {
            Body shown =
                    taken.persona().isSettling() ? taken.with(taken.persona().in(Persona.Phase.PLAYING)) : taken;
            return resume(shown, resumed.greeting(), cause, nowMs);
        }
        return content instanceof Parcel.Parted parted
                ? part(taken, parted, cause, nowMs)
                : leaveIfSettled(taken, cause, nowMs);
    }

    private Body amend(Body body, Parcel.Amend amend, long nowMs) {
        Belongings belongings = body.persona().belongings();
        if (amend.number() <= belongings.amended()) {
            return body;
        }
        Saves.Amendment amendment = Amendments.unpack(amend.amendment());
        KindRules kind = kindOf(body);
        Body taken = body.with(body.persona().with(belongings.amendedTo(amend.number())));
        return kind.name().equals(amendment.getKind())
                ? run(
                        "the saving of " + kind.name(),
                        taken,
                        nowMs,
                        draft -> draft.setState(Amendments.applied(amendment, draft.state(kind.prototype.getClass()))))
                : taken;
    }

    /** The keeper is told no length if the rule throws, and then takes that for a lost connection. */
    private Body part(Body body, Parcel.Parted parted, long cause, long nowMs) {
        long[] lengthMs = {-1};
        Body after = attempt(
                "onDisconnect",
                draftOf(body, 0, cause, nowMs),
                draft -> lengthMs[0] = game.lingerMs(draft.turn, (PlayerDraft) draft, parted.parting()));
        zone.accept(
                Effects.of(
                        new Shipment(new Mailbox.OfPlayer(body.id()), new Parcel.Linger(parted.timeMs(), lengthMs[0]))),
                nowMs);
        return after != null ? after : body;
    }

    /** Acts on the first timer or time limit that is up. */
    public Body takeDue(Body body, long nowMs) {
        Agenda agenda = body.persona().agenda();
        if (agenda.hasGreeting()) {
            Body greeted = takeGreeting(body, nowMs);
            return greeted != null ? greeted : reject(body.with(body.persona().with(agenda.withoutTimer(0))), nowMs);
        }
        Handlers.Step<Draft> step = kindOf(body).handlers.due(agenda, nowMs);
        if (step != null) {
            return step(body, step, nowMs);
        }
        return agenda.deferred().stream()
                .filter(action -> action.dueMs() <= nowMs)
                .findFirst()
                .map(late -> edit(
                        body, late.command(), nowMs, nowMs, player -> player.refuseDeferred(Refusal.REFUSAL_TIMED_OUT)))
                .orElse(body);
    }

    public Body recur(Body body, KindRules.Periodic periodic, long nowMs) {
        return run(periodic.name, body, nowMs, periodic.rule);
    }

    public Body cross(Body body, Place place, boolean entering, long nowMs) {
        Body after = body;
        for (KindRules.AtPlace at : kindOf(body).atPlaces) {
            if (at.entering() == entering
                    && place.is(at.place())
                    && !after.persona().isRemoved()) {
                after = run(at.name(), after, nowMs, draft -> at.rule().accept(draft, place));
            }
        }
        return after;
    }

    /** The others that an entity has come near on a straight way, in the order in which it met them. */
    public List<Entity> passedBy(long id, Vec3 from, Vec3 to, double radiusM, long nowMs) {
        return new Lookout(game, stage, id, null, null, nowMs).passing(from, to, radiusM);
    }

    public Body touch(Body body, Entity other, long nowMs) {
        KindRules kind = kindOf(body);
        KindRules.Touch touch = kind.touch;
        return touch == null
                ? body
                : run(
                        kind.name() + " onTouch",
                        body,
                        nowMs,
                        draft -> touch.rule().accept(draft, other));
    }

    public Body arrive(Body body, long nowMs) {
        KindRules kind = kindOf(body);
        return kind.onArrival.isEmpty()
                ? body
                : run(
                        kind.name() + " onArrive",
                        body,
                        nowMs,
                        draft -> kind.onArrival.forEach(rule -> rule.accept(draft)));
    }

    /** Takes an NPC on along its way. */
    public Body carryOn(Body body, long nowMs) {
        return steer(body, nowMs, NpcDraft::carryOn);
    }

    /** The same, after a door has opened or closed. */
    public Body findWayAgain(Body body, long nowMs) {
        return steer(body, nowMs, NpcDraft::findWayAgain);
    }

    private Body steer(Body body, long nowMs, Consumer<NpcDraft> change) {
        NpcDraft npc = new NpcDraft(new ZoneTurn(game, stage, nowMs, nowMs), body);
        change.accept(npc);
        return npc.finish();
    }

    private KindRules kindOf(Body body) {
        return game.kind(body.persona().sheet().kind());
    }

    private Body step(Body body, Handlers.Step<Draft> step, long nowMs) {
        Body taken = body.with(body.persona().with(step.agenda()));
        Handlers.Rule<Draft> rule = step.rule();
        Body after = rule == null
                ? null
                : attempt(
                        step.name(),
                        draftOf(taken, step.action(), step.cause(), nowMs),
                        draft -> draft.turn.reply(step.asker(), rule.run(draft)));
        if (after != null) {
            return after;
        }
        if (step.asker() != null) {
            zone.accept(Effects.of(step.asker().answer(Answer.Outcome.FAILED, null)), nowMs);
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

    private Draft draftOf(Body body, long action, long cause, long nowMs) {
        ZoneTurn turn = new ZoneTurn(game, stage, nowMs, nowMs);
        turn.causedBy(cause);
        return turn.of(body, action);
    }

    private Body runAll(String name, List<Rules.EntityRule<Player>> rules, Body body, long cause, long nowMs) {
        Body after = rules.isEmpty() ? null : attemptAll(name, rules, draftOf(body, 0, cause, nowMs));
        return after != null ? after : body;
    }

    private @Nullable Body attemptAll(String name, List<Rules.EntityRule<Player>> rules, Draft player) {
        return attempt(name, player, draft -> rules.forEach(rule -> rule.run(draft.turn, (PlayerDraft) draft)));
    }

    /** The entity is unchanged if the rule throws. */
    private Body run(String name, Body body, long nowMs, Consumer<Draft> rule) {
        Body after = attempt(name, draftOf(body, 0, 0, nowMs), rule);
        return after != null ? after : body;
    }

    /** Null if the rule throws. */
    private @Nullable Body attempt(String name, Draft draft, Consumer<Draft> rule) {
        Result result = guard.run(name, draft, () -> {
            rule.accept(draft);
            return new Result(draft.finish(), draft.turn.finish());
        });
        if (result == null) {
            draft.turn.end();
            return null;
        }
        countRefusals(draft);
        zone.accept(result.effects, draft.turn.nowMs());
        return result.body;
    }

    /** Changes a player without any of the game's code. */
    private Body edit(Body body, long action, long arrivalMs, long nowMs, Consumer<PlayerDraft> change) {
        PlayerDraft player = new PlayerDraft(new ZoneTurn(game, stage, arrivalMs, nowMs), body, action, nowMs);
        change.accept(player);
        countRefusals(player);
        return player.finish();
    }

    private void countRefusals(Draft draft) {
        if (draft instanceof PlayerDraft player) {
            for (Wire.Verdict.Builder verdict : player.verdicts()) {
                if (verdict.getRefusalValue() != 0) {
                    guard.count(verdict.getRefusal());
                }
            }
        }
    }
}
