package dev.plesio.server.core.zone;

import dev.plesio.game.Landing;
import dev.plesio.game.Move;
import dev.plesio.protocol.gravity.Lift;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.motion.Verifier;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Level;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Solids;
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
import dev.plesio.server.core.zone.level.HoverCheck;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Accepts or refuses the commands of one zone's players: moves, requests to walk, and actions.
 *
 * <p>A move must pass two checks, in {@link Attempt#move}: the {@link Verifier}, for time, speed and walls, and then
 * the game's own move rule. If either refuses it, the avatar gets a correction, which its Player actor passes on to the
 * client.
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
    private final HoverCheck hoverCheck = new HoverCheck(environment, config);
    private final MotionRules rules = world().rules();
    private final Verifier verifier = new Verifier(config.game().kinds().loosestMotionRules(), world().terrain());

    CommandProcessor(ZoneServices services) {
        super(services);
        this.updater = new EntityUpdater(services);
    }

    /** Returns the avatar as it is after the command. */
    EntityState process(OwnedEntity owned, Command command, long nowMs) {
        Attempt attempt = new Attempt(owned, command, nowMs);
        if (command.intent() instanceof Command.Move move) {
            attempt.move(move);
        } else if (command.intent() instanceof Command.Walk walk) {
            attempt.walk(walk);
        } else if (command.intent() instanceof Command.Act act) {
            attempt.act(act.action());
        } else {
            attempt.refuse(((Command.Refused) command.intent()).refusal());
        }
        return attempt.entity;
    }

    /** One command, and the avatar as that command has changed it so far. */
    private final class Attempt {
        private final Command command;
        private final long nowMs;

        /** As it was before the command. */
        private final VerifierState last;

        /** The path that the client has taken, without any stop by {@link LinkSilence}. */
        private final Track track;

        private EntityState entity;

        Attempt(OwnedEntity owned, Command command, long nowMs) {
            this.command = command;
            this.nowMs = nowMs;
            this.entity = owned.entity.after(command.number());
            this.last = entity.verifierState();
            this.track = last.stopping() == null
                    ? owned.track
                    : entity.with(last.withStopping(null)).track(world());
        }

        /** The time that the client gives for its action counts only as far as it can be true. */
        void act(ClientAction action) {
            counters.count(Counters.Event.MESSAGES);
            long arrivalMs = command.arrivalMs();
            long earliestMs = Math.max(last.finalMs(), Math.max(command.earliestMs(), arrivalMs - rules.maxAgeMs()));
            long actedMs = Math.max(earliestMs, Math.min(action.actedMs(), arrivalMs));
            VerifierState putDown = hoverCheck.putDownIfHovering(entity, track, actedMs, nowMs);
            Track from = track;
            if (putDown == null) {
                entity = entity.with(last.actedAt(actedMs));
            } else {
                counters.count(Refusal.REFUSAL_HOVERING);
                entity = EntityUpdater.afterHovering(entity, putDown);
                from = entity.track(world());
            }
            RuleEntity after = ruleRunner.runAction(
                    toRuleEntity(entity, from), command.number(), action.actedAt(actedMs), arrivalMs, nowMs);
            entity = updater.apply(entity, after, nowMs);
        }

        void move(Command.Move move) {
            long arrivalMs = command.arrivalMs();
            if (last.stopping() != null && move.motion().timeMs() < arrivalMs - rules.maxAgeMs()) {
                entity = LinkSilence.finish(entity, world(), nowMs);
                return;
            }
            entity = entity.with(entity.gameplay().withoutOldLocalEvents(nowMs));
            if (move.echo() != last.correction() || entity.riding().isPassenger()) {
                // The client made this move before it had the last correction, or has no say in where it goes.
                counters.count(Counters.Event.VOID_MOVES);
                return;
            }
            // Constraints whose grace period is over apply even if the client has not acknowledged them. The period is
            // measured to the move's timestamp and not its arrival, since a move may be made in time and then delayed.
            MovementConstraintHistory enforced = entity.constraintHistory()
                    .applyUpToTime(Math.min(move.motion().timeMs(), arrivalMs) - rules.maxAgeMs());
            MovementConstraints constraints =
                    enforced.applyUpToVersion(move.constraints()).applied();
            Motion motion = move.motion().withMaxSpeed(constraints.maxSpeed());
            List<Patch> doorsBefore = enforced.applied().patches();
            Verifier.Verdict verdict = verifierAt(Math.min(motion.timeMs(), arrivalMs), hoverCheck.liftOf(entity))
                    .judge(start(), doorsBefore, motion, constraints.patches(), command.earliestMs(), arrivalMs);
            if (verdict.refusal() != null) {
                correct(verdict.state(), verdict.refusal());
                return;
            }
            Motion verified = verdict.state().motion();
            Refusal objection = runMoveRule(verified.position(), verified);
            if (objection == null) {
                counters.count(Counters.Event.MOVES);
                if (motion.timeMs() < arrivalMs - LATE_MS) {
                    counters.count(Counters.Event.LATE_MOVES);
                }
                accept(
                        verdict,
                        stopped(verified, constraints, enforcedAt(verified.timeMs()))
                                .stopMs(),
                        constraints);
                if (verdict.landingSpeed() > 0) {
                    land(verdict.landingSpeed());
                }
            } else if (objection == Refusal.REFUSAL_BY_RULE) {
                Motion pulledBack =
                        Motion.standing(verified.timeMs(), last.motion().position());
                correct(
                        last.correctedTo(
                                pulledBack.withOrientation(last.motion().orientation())),
                        objection);
            }
        }

        private void land(double speed) {
            Level level = world().terrain().level();
            if (level != null
                    && !config.game()
                            .kinds()
                            .get(entity.gameplay().encodedState().kind())
                            .landingRules
                            .isEmpty()) {
                Landing landing =
                        new Landing(speed, speed * speed / (2 * level.physics().gravity()));
                RuleEntity landed = toRuleEntity(entity, entity.track(world()));
                entity = updater.apply(entity, ruleRunner.runLandingRules(landed, landing, nowMs), nowMs);
            }
        }

        /**
         * Verified sync: the zone makes the motion. It is still verified, or a client could gain distance from the
         * rounding of many short walks.
         */
        void walk(Command.Walk walk) {
            if (world().terrain().isLevel()) {
                refuse(Refusal.REFUSAL_WALK_IN_LEVEL);
                return;
            }
            if (walk.speed() > 0 && !world().terrain().contains(walk.goal())) {
                refuse(Refusal.REFUSAL_OUTSIDE_WORLD);
                return;
            }
            if (walk.echo() != last.correction()
                    || entity.riding().isPassenger()
                    || entity.gameplay().locomotion().pushedUntilMs() > nowMs) {
                refuse(Refusal.REFUSAL_OVERTAKEN);
                return;
            }
            MovementConstraints constraints = entity.constraintHistory().newest();
            List<Patch> doorsBefore = entity.constraintHistory().applied().patches();
            long startMs = Math.max(nowMs, last.finalMs());
            for (int earlierMs = 0; earlierMs < WALK_TRIES; earlierMs++) {
                Vec3 from = Centimetres.roundPosition(track.positionAt(startMs - earlierMs));
                Motion motion = towards(walk, from, startMs, constraints.maxSpeed())
                        .withOrientation(track.orientationAt(startMs))
                        .rounded();
                Verifier.Verdict verdict = verifierAt(startMs, Lift.NONE)
                        .judge(start(), doorsBefore, motion, constraints.patches(), startMs, startMs);
                if (verdict.refusal() == null) {
                    Refusal objection = runMoveRule(walk.speed() > 0 ? walk.goal() : motion.position(), motion);
                    if (objection == null) {
                        counters.count(Counters.Event.WALKS);
                        Motion led = stopped(
                                verdict.state().motion(),
                                constraints,
                                world().terrain().solids());
                        answer(Wire.Verdict.newBuilder().setMotion(MotionCodec.write(led)));
                        accept(verdict, led.stopMs(), constraints);
                    } else {
                        refuse(objection);
                    }
                    return;
                }
            }
            refuse(Refusal.REFUSAL_TOO_FAST);
        }

        /** What a move is judged from. After a push, that is where the push ended, at the player's own speed. */
        private VerifierState start() {
            long pushedUntilMs = entity.gameplay().locomotion().pushedUntilMs();
            if (last.motion().walkMs() <= 0 || pushedUntilMs <= last.motion().timeMs()) {
                return last;
            }
            Motion landed = Motion.standing(pushedUntilMs, track.positionAt(pushedUntilMs))
                    .withOrientation(last.motion().orientation())
                    .withMaxSpeed(entity.constraintHistory().applied().maxSpeed());
            return last.with(landed).actedAt(last.actedMs() < pushedUntilMs ? 0 : last.actedMs());
        }

        /** Null if the rule allows the move. A rule that teleports or pushes the avatar has overtaken it. */
        private @Nullable Refusal runMoveRule(Vec3 to, Motion motion) {
            if (!ruleRunner.checksMoves()) {
                return null;
            }
            Vec3 velocity = motion.inBodyAxes() ? motion.orientation().toWorld(motion.velocity()) : motion.velocity();
            Move move = new Move(track.motion().position(), to, velocity);
            RuleRunner.Checked checked = ruleRunner.checkMove(toRuleEntity(entity, track), move, nowMs);
            entity = updater.apply(entity, checked.entity(), nowMs);
            if (checked.entity().displaced()) {
                return Refusal.REFUSAL_OVERTAKEN;
            }
            return checked.allowed() ? null : Refusal.REFUSAL_BY_RULE;
        }

        /** Gives the avatar the verified motion, which was made under these constraints. */
        private void accept(Verifier.Verdict verdict, int stopMs, MovementConstraints constraints) {
            VerifierState state = verdict.state();
            if (stopMs != state.motion().stopMs()) {
                state = state.with(state.motion().withStopMs(stopMs)).actedAt(state.actedMs());
            }
            entity = entity.with(state, entity.constraintHistory().applyUpToVersion(constraints.number()));
        }

        /** Refuses a move. */
        private void correct(VerifierState standing, Refusal refusal) {
            counters.count(refusal);
            EntityState.Correction correction = new EntityState.Correction(command.number(), refusal);
            entity = EntityUpdater.applyNewestConstraints(entity.with(standing).with(correction));
        }

        /** Refuses a command that is answered with a verdict, and not with a correction. */
        void refuse(Refusal refusal) {
            answer(Wire.Verdict.newBuilder().setRefusal(refusal));
        }

        private void answer(Wire.Verdict.Builder verdict) {
            verdict.setCommand(command.number());
            RuleEntity answered =
                    ruleRunner.sendVerdict(toRuleEntity(entity, track), verdict, command.arrivalMs(), nowMs);
            entity = entity.with(answered.gameplay());
        }
    }

    /**
     * The solids that a move with this timestamp is held to: those that its client has had the maximum age to hear of. A
     * client that hears nothing for so long stops.
     */
    private Solids enforcedAt(long timeMs) {
        Solids solids = world().terrain().solids();
        return solids.isEmpty() ? solids : solids.asOf(timeMs - rules.maxAgeMs());
    }

    private Verifier verifierAt(long timeMs, Lift lift) {
        return config.game().kinds().haveSolids() || !lift.equals(Lift.NONE)
                ? new Verifier(
                        config.game().kinds().loosestMotionRules(),
                        world().terrain().with(enforcedAt(timeMs)),
                        lift)
                : verifier;
    }

    /** The motion, stopped by the first of these solids in its way, unless its client has stopped it sooner. In a level, the verifier has done that. */
    private Motion stopped(Motion motion, MovementConstraints constraints, Solids solids) {
        return solids.isEmpty() || world().terrain().isLevel()
                ? motion
                : new Track(
                                motion,
                                rules,
                                world().terrain().with(constraints.patches()).with(solids))
                        .stoppedBySolids()
                        .motion();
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
}
