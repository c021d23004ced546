package dev.plesio.server.core.zone;

import dev.plesio.game.Move;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.motion.Verifier;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.runtime.RuleRunner;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.WorldConfig;
import java.util.List;

/** Carries commands out for one zone, and makes avatars fit what rules have done. Each method returns the avatar as it is afterwards. */
public final class CommandProcessor {
    private static final long LATE_MS = 1_000;

    /** Rounding a walk's start may overdraw the verifier's bucket. A start from a few milliseconds earlier does not. */
    private static final int WALK_TRIES = 20;

    final RuleRunner ruleRunner;
    private final GameDefinition game;
    private final ZoneEnvironment environment;
    private final MotionRules rules;
    private final Counters counters;
    private final Verifier verifier;

    CommandProcessor(WorldConfig world, ZoneEnvironment environment, RuleRunner ruleRunner, Counters counters) {
        this.game = world.game();
        this.environment = environment;
        this.rules = environment.world().rules();
        this.ruleRunner = ruleRunner;
        this.counters = counters;
        this.verifier =
                new Verifier(game.loosestMotionRules(), environment.world().terrain());
    }

    RuleEntity bodyOf(EntityState entity, Track track) {
        return new RuleEntity(entity.id(), environment.key().world(), track, entity.gameplay(), false);
    }

    /** An NPC that a rule has spawned, in the zone that it is to begin in. */
    EntityState create(RuleEntity npc, long nowMs) {
        Motion motion = npc.track().motion();
        ZoneKey zone = environment.world().grid().ownerAt(motion.position(), environment.key());
        return new EntityState(
                npc.id(),
                nowMs,
                zone,
                VerifierState.fresh(motion, rules),
                MovementConstraintHistory.on(npc.track()),
                0,
                null,
                npc.gameplay());
    }

    /** Takes in one that has come from another zone, or has just logged in. */
    public EntityState receive(EntityState arriving, long nowMs) {
        EntityState.Origin origin = arriving.teleportOrigin();
        EntityState entity = origin == null ? arriving : withoutOrigin(arriving);
        RuleEntity ruleEntity = bodyOf(entity, entity.track(environment.world()));
        if (origin != null
                && !environment.world().terrain().isOpen(entity.motion().position())) {
            return undoTeleport(entity, origin, nowMs);
        }
        if (entity.isNpc()) {
            return adopt(entity, ruleRunner.findWayAgain(ruleEntity, nowMs), nowMs);
        }
        if (entity.gameplay().joining()) {
            return bind(adopt(entity, ruleRunner.join(ruleEntity, nowMs), nowMs));
        }
        return origin == null ? offerFooting(entity, nowMs) : bind(offerFooting(entity, nowMs));
    }

    /** Its rule could not see a door so far away. So that rule's other effects stand, and it is logged as failed. */
    private EntityState undoTeleport(EntityState entity, EntityState.Origin origin, long nowMs) {
        counters.count(RuleSandbox.Fault.RULES_FAILED);
        game.log()
                .about("the entity " + entity.id())
                .failed(
                        "a teleport",
                        new IllegalArgumentException(
                                "cannot teleport to " + entity.motion().position() + " in "
                                        + environment.key().world() + ", which is in a closed door"));
        Motion back = Motion.standing(Math.max(nowMs, entity.motion().timeMs()), origin.position())
                .withOrientation(entity.motion().orientation())
                .withMaxSpeed(entity.motion().maxSpeed())
                .withWalkMs(1);
        RuleEntity returned = new RuleEntity(
                entity.id(),
                origin.world(),
                environment.world().track(back),
                entity.gameplay().revised(),
                true);
        return withoutOrigin(adopt(entity, returned, nowMs));
    }

    private static EntityState withoutOrigin(EntityState entity) {
        return entity.moved(
                entity.zone(), entity.verifierState(), entity.constraintHistory(), EntityState.Correction.BY_GAME);
    }

    EntityState seeOff(EntityState entity, long nowMs) {
        return entity.isNpc() || entity.gameplay().joining()
                ? entity
                : entity.with(ruleRunner
                        .leave(bodyOf(entity, entity.track(environment.world())), nowMs)
                        .gameplay());
    }

    /** If a rule has put it beyond this zone, the result names the zone that it is to be handed to. */
    EntityState adopt(EntityState entity, RuleEntity ruleEntity, long nowMs) {
        Motion motion = ruleEntity.track().motion();
        EntityState changed = entity.with(ruleEntity.gameplay());
        if (!ruleEntity.displaced()) {
            if (!entity.isNpc()) {
                return offerFooting(changed, nowMs);
            }
            return motion.equals(entity.motion())
                    ? changed
                    : changed.moved(
                            entity.zone(),
                            entity.verifierState().with(motion),
                            MovementConstraintHistory.on(ruleEntity.track()),
                            null);
        }
        ZoneGrid grid = environment.world().grid();
        boolean sameWorld = ruleEntity.world().equals(environment.key().world());
        ZoneKey zone = sameWorld
                ? grid.ownerAt(motion.position(), environment.key())
                : grid.zoneAt(motion.position()).in(ruleEntity.world());
        MovementConstraintHistory constraintHistory = entity.isNpc()
                ? MovementConstraintHistory.on(ruleEntity.track())
                : offer(changed, sameWorld ? environment.world().terrain().patches() : List.of(), nowMs)
                        .bindAll();
        VerifierState displaced = new VerifierState(
                motion,
                rules.allowanceM(),
                rules.climbAllowanceM(),
                entity.verifierState().correction() + 1);
        if (zone.equals(environment.key()) || motion.walkMs() > 1) {
            return changed.moved(zone, displaced, constraintHistory, EntityState.Correction.BY_GAME);
        }
        Vec3 from = Centimetres.roundPosition(entity.track(environment.world()).positionAt(nowMs));
        EntityState.Origin origin = new EntityState.Origin(environment.key().world(), from);
        return changed.moved(
                zone, displaced, constraintHistory, new EntityState.Correction(0, Refusal.REFUSAL_UNSPECIFIED, origin));
    }

    /** Tells the client, by way of its avatar, of any change in its speed or in the patches around it. */
    EntityState offerFooting(EntityState entity, long nowMs) {
        MovementConstraintHistory constraintHistory =
                offer(entity, environment.world().terrain().patches(), nowMs);
        return constraintHistory.newest().number()
                        == entity.constraintHistory().newest().number()
                ? entity
                : entity.with(entity.gameplay().revised())
                        .moved(entity.zone(), entity.verifierState(), constraintHistory, entity.correction());
    }

    /** The same, and it binds at once, unless the client is still owed time for an earlier one. */
    EntityState imposeFooting(EntityState entity, long nowMs) {
        EntityState offered = offerFooting(entity, nowMs);
        return entity.constraintHistory().offers().isEmpty()
                ? offered.moved(
                        offered.zone(),
                        offered.verifierState(),
                        offered.constraintHistory().bindAll(),
                        offered.correction())
                : offered;
    }

    EntityState obey(EntityState entity, Track shown, Command command, long nowMs) {
        long number = command.number();
        long arrivalMs = command.arrivalMs();
        EntityState settled = entity.after(number);
        VerifierState verifierState = entity.verifierState();
        Track track = verifierState.stopping() == null
                ? shown
                : entity.with(verifierState.withStopping(null)).track(environment.world());
        if (command.intent() instanceof Command.Move move) {
            if (verifierState.stopping() != null && move.motion().timeMs() < arrivalMs - rules.maxAgeMs()) {
                return LinkSilence.finish(settled, environment.world(), nowMs);
            }
            return move(settled.with(entity.gameplay().withoutOldLocalEvents(nowMs)), track, move, command, nowMs);
        }
        if (command.intent() instanceof Command.Walk walk) {
            return walk(settled, track, walk, arrivalMs, nowMs);
        }
        if (command.intent() instanceof Command.Act act) {
            counters.count(Counters.Event.MESSAGES);
            long earliestMs = Math.max(command.earliestMs(), arrivalMs - rules.maxAgeMs());
            long actedMs = Math.max(
                    verifierState.finalMs(),
                    Math.max(earliestMs, Math.min(act.action().actedMs(), arrivalMs)));
            return adopt(
                    settled.with(verifierState.actedAt(actedMs)),
                    ruleRunner.judge(bodyOf(entity, track), number, act.action().actedAt(actedMs), arrivalMs, nowMs),
                    nowMs);
        }
        return refuse(settled, track, ((Command.Refused) command.intent()).refusal(), arrivalMs, nowMs);
    }

    private EntityState move(EntityState entity, Track track, Command.Move move, Command command, long nowMs) {
        long arrivalMs = command.arrivalMs();
        if (move.echo() != entity.verifierState().correction()) {
            counters.count(Counters.Event.VOID_MOVES);
            return entity;
        }
        // By its stamp and not its arrival, since a move may have been made in good time and then held up.
        MovementConstraintHistory overdue =
                entity.constraintHistory().offeredBy(Math.min(move.motion().timeMs(), arrivalMs) - rules.maxAgeMs());
        MovementConstraintHistory constraintHistory = overdue.echoed(move.footing());
        Motion motion = move.motion().withMaxSpeed(constraintHistory.bound().maxSpeed());
        Verifier.Verdict verdict = verify(
                entity, track, overdue.bound(), motion, constraintHistory.bound(), command.earliestMs(), arrivalMs);
        Refusal refusal = verdict.refusal();
        if (refusal != null) {
            return pullBack(entity, verdict.state(), refusal);
        }
        Outcome outcome = check(
                entity,
                track,
                verdict.state().motion().position(),
                verdict.state().motion(),
                nowMs);
        if (outcome.displaced) {
            return outcome.entity;
        }
        if (!outcome.allowed) {
            VerifierState last = entity.verifierState();
            Motion back = Motion.standing(
                            verdict.state().motion().timeMs(), last.motion().position())
                    .withOrientation(last.motion().orientation());
            return pullBack(outcome.entity, last.correctedTo(back), Refusal.REFUSAL_BY_RULE);
        }
        counters.count(Counters.Event.MOVES);
        if (motion.timeMs() < arrivalMs - LATE_MS) {
            counters.count(Counters.Event.LATE_MOVES);
        }
        MovementConstraintHistory bound = outcome.entity
                .constraintHistory()
                .echoed(constraintHistory.bound().number());
        return outcome.entity.moved(entity.zone(), verdict.state(), bound, entity.correction());
    }

    /** The motion is the zone's own, yet it passes the verifier: a flood of walks must not gain by rounding. */
    private EntityState walk(EntityState entity, Track track, Command.Walk walk, long arrivalMs, long nowMs) {
        if (walk.speed() > 0 && !environment.world().terrain().contains(walk.goal())) {
            return refuse(entity, track, Refusal.REFUSAL_OUTSIDE_WORLD, arrivalMs, nowMs);
        }
        if (walk.echo() != entity.verifierState().correction()
                || entity.gameplay().locomotion().pushedUntilMs() > nowMs) {
            return refuse(entity, track, Refusal.REFUSAL_OVERTAKEN, arrivalMs, nowMs);
        }
        MovementConstraintHistory constraintHistory = entity.constraintHistory().bindAll();
        long startMs = Math.max(nowMs, entity.verifierState().finalMs());
        for (int earlierMs = 0; earlierMs < WALK_TRIES; earlierMs++) {
            Motion motion = towards(
                            walk,
                            Centimetres.roundPosition(track.positionAt(startMs - earlierMs)),
                            startMs,
                            constraintHistory.bound().maxSpeed())
                    .withOrientation(track.orientationAt(startMs))
                    .rounded();
            Verifier.Verdict verdict = verify(
                    entity,
                    track,
                    entity.constraintHistory().bound(),
                    motion,
                    constraintHistory.bound(),
                    startMs,
                    startMs);
            if (verdict.refusal() == null) {
                Outcome outcome =
                        check(entity, track, walk.speed() > 0 ? walk.goal() : motion.position(), motion, nowMs);
                if (outcome.displaced || !outcome.allowed) {
                    return refuse(
                            outcome.entity,
                            track,
                            outcome.displaced ? Refusal.REFUSAL_OVERTAKEN : Refusal.REFUSAL_BY_RULE,
                            arrivalMs,
                            nowMs);
                }
                counters.count(Counters.Event.WALKS);
                Wire.Verdict.Builder answer = Wire.Verdict.newBuilder()
                        .setCommand(entity.lastCommand())
                        .setMotion(MotionCodec.write(motion));
                MovementConstraintHistory bound = outcome.entity
                        .constraintHistory()
                        .echoed(constraintHistory.bound().number());
                return outcome.entity
                        .with(ruleRunner
                                .answer(bodyOf(outcome.entity, track), answer, arrivalMs, nowMs)
                                .gameplay())
                        .moved(entity.zone(), verdict.state(), bound, entity.correction());
            }
        }
        return refuse(entity, track, Refusal.REFUSAL_TOO_FAST, arrivalMs, nowMs);
    }

    private Motion towards(Command.Walk walk, Vec3 from, long startMs, double maxSpeed) {
        double speed = Math.min(walk.speed(), rules.withMaxSpeed(maxSpeed).maxSpeed());
        double distanceM = from.groundDistanceTo(walk.goal());
        if (speed == 0 || distanceM == 0) {
            return Motion.standing(startMs, from).withWalkMs(1).withMaxSpeed(maxSpeed);
        }
        double lengthMs = Math.ceil(distanceM / speed * 1000);
        Vec3 way = walk.goal().minus(from);
        return Motion.walking(startMs, from, Vec3.of(way.x(), way.y()).times(1000 / lengthMs))
                .withWalkMs((int) Math.min(lengthMs, rules.horizonMs()))
                .withMaxSpeed(maxSpeed);
    }

    /** After a push, a move is judged from where that ended, at the player's own speed. */
    private Verifier.Verdict verify(
            EntityState entity,
            Track track,
            MovementConstraints before,
            Motion motion,
            MovementConstraints constraints,
            long earliestMs,
            long arrivalMs) {
        VerifierState last = entity.verifierState();
        long pushedUntilMs = entity.gameplay().locomotion().pushedUntilMs();
        if (last.motion().walkMs() > 0 && pushedUntilMs > last.motion().timeMs()) {
            last = last.with(Motion.standing(pushedUntilMs, track.positionAt(pushedUntilMs))
                            .withOrientation(last.motion().orientation())
                            .withMaxSpeed(entity.constraintHistory().bound().maxSpeed()))
                    .actedAt(last.actedMs() < pushedUntilMs ? 0 : last.actedMs());
        }
        return verifier.judge(last, before.patches(), motion, constraints.patches(), earliestMs, arrivalMs);
    }

    /** What the game's own check has made of a move. */
    private record Outcome(EntityState entity, boolean allowed, boolean displaced) {}

    private Outcome check(EntityState entity, Track track, Vec3 to, Motion motion, long nowMs) {
        if (!ruleRunner.checksMoves()) {
            return new Outcome(entity, true, false);
        }
        Vec3 velocity = motion.inBodyAxes() ? motion.orientation().toWorld(motion.velocity()) : motion.velocity();
        RuleRunner.Checked checked = ruleRunner.checkMove(
                bodyOf(entity, track), new Move(track.motion().position(), to, velocity), nowMs);
        return new Outcome(
                adopt(entity, checked.entity(), nowMs),
                checked.allowed(),
                checked.entity().displaced());
    }

    private EntityState pullBack(EntityState entity, VerifierState standing, Refusal refusal) {
        counters.count(refusal);
        return bind(entity.moved(
                entity.zone(),
                standing,
                entity.constraintHistory(),
                new EntityState.Correction(entity.lastCommand(), refusal)));
    }

    private EntityState refuse(EntityState entity, Track track, Refusal refusal, long arrivalMs, long nowMs) {
        return entity.with(ruleRunner
                .refuse(bodyOf(entity, track), entity.lastCommand(), refusal, arrivalMs, nowMs)
                .gameplay());
    }

    /** For an avatar whose client is about to be told where it is, and with that its newest footing. */
    private static EntityState bind(EntityState entity) {
        MovementConstraintHistory constraintHistory = entity.constraintHistory().bindAll();
        Motion motion = entity.motion().walkMs() > 0
                ? entity.motion()
                : entity.motion().withMaxSpeed(constraintHistory.bound().maxSpeed());
        return entity.moved(entity.zone(), entity.verifierState().with(motion), constraintHistory, entity.correction());
    }

    private MovementConstraintHistory offer(EntityState entity, List<Patch> patches, long nowMs) {
        return entity.constraintHistory().offer(game.speedOf(entity.gameplay()), rules.maxSpeed(), patches, nowMs);
    }
}
