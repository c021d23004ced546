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
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.InstantMotion;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ClientAction;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.rules.runtime.RuleRunner;
import dev.plesio.server.core.runtime.Counters;
import java.util.List;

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
    EntityState process(EntityState before, Track publishedTrack, Command command, long nowMs) {
        long arrivalMs = command.arrivalMs();
        EntityState entity = before.after(command.number());
        VerifierState last = entity.verifierState();
        Track track = last.stopping() == null
                ? publishedTrack
                : entity.with(last.withStopping(null)).track(world());
        if (command.intent() instanceof Command.Move move) {
            if (last.stopping() != null && move.motion().timeMs() < arrivalMs - rules.maxAgeMs()) {
                return LinkSilence.finish(entity, world(), nowMs);
            }
            return move(entity.with(entity.gameplay().withoutOldLocalEvents(nowMs)), track, move, command, nowMs);
        }
        if (command.intent() instanceof Command.Walk walk) {
            return walk(entity, track, walk, arrivalMs, nowMs);
        }
        if (command.intent() instanceof Command.Act act) {
            return act(entity, track, act.action(), command, nowMs);
        }
        return refuseCommand(entity, track, ((Command.Refused) command.intent()).refusal(), arrivalMs, nowMs);
    }

    /** The time that the client gives for its action counts only as far as it can be true. */
    private EntityState act(EntityState entity, Track track, ClientAction action, Command command, long nowMs) {
        counters.count(Counters.Event.MESSAGES);
        long arrivalMs = command.arrivalMs();
        VerifierState last = entity.verifierState();
        long earliestMs = Math.max(last.finalMs(), Math.max(command.earliestMs(), arrivalMs - rules.maxAgeMs()));
        long actedMs = Math.max(earliestMs, Math.min(action.actedMs(), arrivalMs));
        RuleEntity after = ruleRunner.runAction(
                toRuleEntity(entity, track), command.number(), action.actedAt(actedMs), arrivalMs, nowMs);
        return updater.apply(entity.with(last.actedAt(actedMs)), after, nowMs);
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
        MovementConstraints constraints =
                enforced.applyUpToVersion(move.constraints()).applied();
        Motion motion = move.motion().withMaxSpeed(constraints.maxSpeed());
        List<Patch> doorsBefore = enforced.applied().patches();
        Verifier.Verdict verdict = verifier.judge(
                startOf(entity, track), doorsBefore, motion, constraints.patches(), command.earliestMs(), arrivalMs);
        Refusal refusal = verdict.refusal();
        if (refusal != null) {
            return refuseMove(entity, verdict.state(), refusal);
        }
        Motion verified = verdict.state().motion();
        MoveRuleResult outcome = runMoveRule(entity, track, verified.position(), verified, nowMs);
        if (outcome.displaced) {
            return outcome.entity;
        }
        if (!outcome.allowed) {
            Motion last = entity.verifierState().motion();
            Motion pulledBack =
                    Motion.standing(verified.timeMs(), last.position()).withOrientation(last.orientation());
            return refuseMove(outcome.entity, entity.verifierState().correctedTo(pulledBack), Refusal.REFUSAL_BY_RULE);
        }
        counters.count(Counters.Event.MOVES);
        if (motion.timeMs() < arrivalMs - LATE_MS) {
            counters.count(Counters.Event.LATE_MOVES);
        }
        return accept(outcome.entity, verdict, constraints);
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
        MovementConstraints constraints = entity.constraintHistory().newest();
        List<Patch> doorsBefore = entity.constraintHistory().applied().patches();
        long startMs = Math.max(nowMs, entity.verifierState().finalMs());
        for (int earlierMs = 0; earlierMs < WALK_TRIES; earlierMs++) {
            Vec3 from = Centimetres.roundPosition(track.positionAt(startMs - earlierMs));
            Motion motion = towards(walk, from, startMs, constraints.maxSpeed())
                    .withOrientation(track.orientationAt(startMs))
                    .rounded();
            Verifier.Verdict verdict = verifier.judge(
                    startOf(entity, track), doorsBefore, motion, constraints.patches(), startMs, startMs);
            if (verdict.refusal() != null) {
                continue;
            }
            Vec3 goal = walk.speed() > 0 ? walk.goal() : motion.position();
            MoveRuleResult outcome = runMoveRule(entity, track, goal, motion, nowMs);
            if (outcome.displaced || !outcome.allowed) {
                Refusal refusal = outcome.displaced ? Refusal.REFUSAL_OVERTAKEN : Refusal.REFUSAL_BY_RULE;
                return refuseCommand(outcome.entity, track, refusal, arrivalMs, nowMs);
            }
            counters.count(Counters.Event.WALKS);
            Wire.Verdict.Builder accepted = Wire.Verdict.newBuilder().setMotion(MotionCodec.write(motion));
            return accept(answer(outcome.entity, track, accepted, arrivalMs, nowMs), verdict, constraints);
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

    /** What a move is judged from. After a push, that is where the push ended, at the player's own speed. */
    private static VerifierState startOf(EntityState entity, Track track) {
        VerifierState last = entity.verifierState();
        long pushedUntilMs = entity.gameplay().locomotion().pushedUntilMs();
        if (last.motion().walkMs() <= 0 || pushedUntilMs <= last.motion().timeMs()) {
            return last;
        }
        Motion landed = Motion.standing(pushedUntilMs, track.positionAt(pushedUntilMs))
                .withOrientation(last.motion().orientation())
                .withMaxSpeed(entity.constraintHistory().applied().maxSpeed());
        return last.with(landed).actedAt(last.actedMs() < pushedUntilMs ? 0 : last.actedMs());
    }

    /** @param displaced whether the rule has itself teleported or pushed the avatar */
    private record MoveRuleResult(EntityState entity, boolean allowed, boolean displaced) {}

    private MoveRuleResult runMoveRule(EntityState entity, Track track, Vec3 to, Motion motion, long nowMs) {
        if (!ruleRunner.checksMoves()) {
            return new MoveRuleResult(entity, true, false);
        }
        Vec3 velocity = motion.inBodyAxes() ? motion.orientation().toWorld(motion.velocity()) : motion.velocity();
        Move move = new Move(track.motion().position(), to, velocity);
        RuleRunner.Checked checked = ruleRunner.checkMove(toRuleEntity(entity, track), move, nowMs);
        RuleEntity after = checked.entity();
        return new MoveRuleResult(updater.apply(entity, after, nowMs), checked.allowed(), after.displaced());
    }

    /** Gives the avatar the verified motion, which was made under these constraints. */
    private static EntityState accept(EntityState entity, Verifier.Verdict verdict, MovementConstraints constraints) {
        return entity.with(verdict.state(), entity.constraintHistory().applyUpToVersion(constraints.number()));
    }

    private EntityState refuseMove(EntityState entity, VerifierState standing, Refusal refusal) {
        counters.count(refusal);
        EntityState.Correction correction = new EntityState.Correction(entity.lastCommand(), refusal);
        return EntityUpdater.applyNewestConstraints(
                entity.moved(entity.zone(), standing, entity.constraintHistory(), correction));
    }

    /** For a command that is answered with a verdict, and not with a correction. */
    private EntityState refuseCommand(EntityState entity, Track track, Refusal refusal, long arrivalMs, long nowMs) {
        return answer(entity, track, Wire.Verdict.newBuilder().setRefusal(refusal), arrivalMs, nowMs);
    }

    private EntityState answer(
            EntityState entity, Track track, Wire.Verdict.Builder verdict, long arrivalMs, long nowMs) {
        verdict.setCommand(entity.lastCommand());
        RuleEntity answered = ruleRunner.sendVerdict(toRuleEntity(entity, track), verdict, arrivalMs, nowMs);
        return entity.with(answered.gameplay());
    }
}
