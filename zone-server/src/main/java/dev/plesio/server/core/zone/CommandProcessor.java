package dev.plesio.server.core.zone;

import dev.plesio.game.Move;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.motion.Verifier;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.InstantMotion;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.rules.runtime.RuleRunner;
import dev.plesio.server.core.runtime.Counters;

/**
 * Accepts or refuses the commands of one zone's players: moves, requests to walk, and actions.
 *
 * <p>A move must pass two checks, in {@link #move}: the {@link Verifier}, for time, speed and walls, and then the
 * game's own move rule. If either refuses it, {@link #refuseMove} gives the avatar a correction, which its Player actor
 * passes on to the client. Each method returns the avatar as it is afterwards.
 */
final class CommandProcessor extends ZonePart {
    /** A move that is older than this on arrival is counted as late. */
    private static final long LATE_MS = 1_000;

    /**
     * Rounding a walk's start position may put it just beyond the verifier's tolerance. The walk is then tried again
     * from where the avatar was 1 ms earlier, for up to this many attempts.
     */
    private static final int WALK_TRIES = 20;

    private final EntityUpdater updater;
    private final MotionRules rules;
    private final Verifier verifier;

    CommandProcessor(ZoneServices services, EntityUpdater updater) {
        super(services);
        this.updater = updater;
        this.rules = world().rules();
        this.verifier = new Verifier(config.game().kinds().loosestMotionRules(), world().terrain());
    }

    /** @param publishedTrack the path that observers extrapolate, which may be a stop by {@link LinkSilence} */
    EntityState process(EntityState entity, Track publishedTrack, Command command, long nowMs) {
        long number = command.number();
        long arrivalMs = command.arrivalMs();
        EntityState acknowledged = entity.after(number);
        VerifierState verifierState = entity.verifierState();
        Track track = verifierState.stopping() == null
                ? publishedTrack
                : entity.with(verifierState.withStopping(null)).track(world());
        if (command.intent() instanceof Command.Move move) {
            if (verifierState.stopping() != null && move.motion().timeMs() < arrivalMs - rules.maxAgeMs()) {
                return LinkSilence.finish(acknowledged, world(), nowMs);
            }
            return move(acknowledged.with(entity.gameplay().withoutOldLocalEvents(nowMs)), track, move, command, nowMs);
        }
        if (command.intent() instanceof Command.Walk walk) {
            return walk(acknowledged, track, walk, arrivalMs, nowMs);
        }
        if (command.intent() instanceof Command.Act act) {
            counters.count(Counters.Event.MESSAGES);
            long earliestMs = Math.max(command.earliestMs(), arrivalMs - rules.maxAgeMs());
            long actedMs = Math.max(
                    verifierState.finalMs(),
                    Math.max(earliestMs, Math.min(act.action().actedMs(), arrivalMs)));
            return updater.apply(
                    acknowledged.with(verifierState.actedAt(actedMs)),
                    ruleRunner.runAction(
                            updater.toRuleEntity(entity, track),
                            number,
                            act.action().actedAt(actedMs),
                            arrivalMs,
                            nowMs),
                    nowMs);
        }
        return refuseCommand(acknowledged, track, ((Command.Refused) command.intent()).refusal(), arrivalMs, nowMs);
    }

    private EntityState move(EntityState entity, Track track, Command.Move move, Command command, long nowMs) {
        long arrivalMs = command.arrivalMs();
        if (move.echo() != entity.verifierState().correction()) {
            // The client made this move before it had the last correction.
            counters.count(Counters.Event.VOID_MOVES);
            return entity;
        }
        // Constraints whose grace period is over apply even if the client has not acknowledged them. The period is
        // measured to the move's timestamp and not its arrival, since a move may be made in time and then delayed.
        MovementConstraintHistory enforced = entity.constraintHistory()
                .applyUpToTime(Math.min(move.motion().timeMs(), arrivalMs) - rules.maxAgeMs());
        MovementConstraintHistory constraintHistory = enforced.applyUpToVersion(move.constraints());
        Motion motion = move.motion().withMaxSpeed(constraintHistory.applied().maxSpeed());
        Verifier.Verdict verdict = verify(
                entity,
                track,
                enforced.applied(),
                motion,
                constraintHistory.applied(),
                command.earliestMs(),
                arrivalMs);
        Refusal refusal = verdict.refusal();
        if (refusal != null) {
            return refuseMove(entity, verdict.state(), refusal);
        }
        MoveRuleResult outcome = runMoveRule(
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
            Motion pulledBack = Motion.standing(
                            verdict.state().motion().timeMs(), last.motion().position())
                    .withOrientation(last.motion().orientation());
            return refuseMove(outcome.entity, last.correctedTo(pulledBack), Refusal.REFUSAL_BY_RULE);
        }
        counters.count(Counters.Event.MOVES);
        if (motion.timeMs() < arrivalMs - LATE_MS) {
            counters.count(Counters.Event.LATE_MOVES);
        }
        return accept(outcome.entity, verdict, constraintHistory.applied());
    }

    /**
     * Verified sync: the zone makes the motion. It is still verified, or a client could gain distance from the rounding
     * of many short walks.
     */
    private EntityState walk(EntityState entity, Track track, Command.Walk walk, long arrivalMs, long nowMs) {
        if (walk.speed() > 0 && !world().terrain().contains(walk.goal())) {
            return refuseCommand(entity, track, Refusal.REFUSAL_OUTSIDE_WORLD, arrivalMs, nowMs);
        }
        if (walk.echo() != entity.verifierState().correction()
                || entity.gameplay().locomotion().pushedUntilMs() > nowMs) {
            return refuseCommand(entity, track, Refusal.REFUSAL_OVERTAKEN, arrivalMs, nowMs);
        }
        MovementConstraintHistory constraintHistory = entity.constraintHistory().applyAll();
        long startMs = Math.max(nowMs, entity.verifierState().finalMs());
        for (int earlierMs = 0; earlierMs < WALK_TRIES; earlierMs++) {
            Motion motion = towards(
                            walk,
                            Centimetres.roundPosition(track.positionAt(startMs - earlierMs)),
                            startMs,
                            constraintHistory.applied().maxSpeed())
                    .withOrientation(track.orientationAt(startMs))
                    .rounded();
            Verifier.Verdict verdict = verify(
                    entity,
                    track,
                    entity.constraintHistory().applied(),
                    motion,
                    constraintHistory.applied(),
                    startMs,
                    startMs);
            if (verdict.refusal() == null) {
                MoveRuleResult outcome =
                        runMoveRule(entity, track, walk.speed() > 0 ? walk.goal() : motion.position(), motion, nowMs);
                if (outcome.displaced || !outcome.allowed) {
                    return refuseCommand(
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
                RuleEntity withVerdict =
                        ruleRunner.sendVerdict(updater.toRuleEntity(outcome.entity, track), answer, arrivalMs, nowMs);
                return accept(outcome.entity.with(withVerdict.gameplay()), verdict, constraintHistory.applied());
            }
        }
        return refuseCommand(entity, track, Refusal.REFUSAL_TOO_FAST, arrivalMs, nowMs);
    }

    private Motion towards(Command.Walk walk, Vec3 from, long startMs, double maxSpeed) {
        double speed = Math.min(walk.speed(), rules.withMaxSpeed(maxSpeed).maxSpeed());
        double distanceM = from.groundDistanceTo(walk.goal());
        if (speed == 0 || distanceM == 0) {
            return InstantMotion.at(startMs, from).withMaxSpeed(maxSpeed);
        }
        double lengthMs = Math.ceil(distanceM / speed * 1000);
        Vec3 direction = walk.goal().minus(from);
        return Motion.walking(
                        startMs, from, Vec3.of(direction.x(), direction.y()).times(1000 / lengthMs))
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
                            .withMaxSpeed(entity.constraintHistory().applied().maxSpeed()))
                    .actedAt(last.actedMs() < pushedUntilMs ? 0 : last.actedMs());
        }
        return verifier.judge(last, before.patches(), motion, constraints.patches(), earliestMs, arrivalMs);
    }

    /** @param displaced whether the rule has itself teleported or pushed the avatar */
    private record MoveRuleResult(EntityState entity, boolean allowed, boolean displaced) {}

    private MoveRuleResult runMoveRule(EntityState entity, Track track, Vec3 to, Motion motion, long nowMs) {
        if (!ruleRunner.checksMoves()) {
            return new MoveRuleResult(entity, true, false);
        }
        Vec3 velocity = motion.inBodyAxes() ? motion.orientation().toWorld(motion.velocity()) : motion.velocity();
        RuleRunner.Checked checked = ruleRunner.checkMove(
                updater.toRuleEntity(entity, track), new Move(track.motion().position(), to, velocity), nowMs);
        return new MoveRuleResult(
                updater.apply(entity, checked.entity(), nowMs),
                checked.allowed(),
                checked.entity().displaced());
    }

    /** Gives the avatar the verified motion, which was made under these constraints. */
    private static EntityState accept(EntityState entity, Verifier.Verdict verdict, MovementConstraints constraints) {
        return entity.with(verdict.state(), entity.constraintHistory().applyUpToVersion(constraints.number()));
    }

    private EntityState refuseMove(EntityState entity, VerifierState standing, Refusal refusal) {
        counters.count(refusal);
        return EntityUpdater.applyNewestConstraints(entity.moved(
                entity.zone(),
                standing,
                entity.constraintHistory(),
                new EntityState.Correction(entity.lastCommand(), refusal)));
    }

    /** For a command that is answered with a verdict, and not with a correction. */
    private EntityState refuseCommand(EntityState entity, Track track, Refusal refusal, long arrivalMs, long nowMs) {
        return entity.with(ruleRunner
                .refuse(updater.toRuleEntity(entity, track), entity.lastCommand(), refusal, arrivalMs, nowMs)
                .gameplay());
    }
}
