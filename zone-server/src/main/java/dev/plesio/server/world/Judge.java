package dev.plesio.server.world;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.motion.Verifier;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.game.Line;
import dev.plesio.server.game.Referee;
import java.util.random.RandomGenerator;

/** Carries commands out for one zone. Each method takes an avatar, and returns it as it is afterwards. */
final class Judge {
    private static final long LATE_MS = 1_000;

    /** Rounding a walk's start may overdraw the verifier's bucket. A start from a few milliseconds earlier does not. */
    private static final int WALK_TRIES = 20;

    private final WorldInfo world;
    private final Counters counters;
    private final Verifier verifier;
    private final Referee referee;
    private final RandomGenerator random;

    Judge(WorldRules rules, Counters counters, RandomGenerator random) {
        this.world = rules.info();
        this.counters = counters;
        this.verifier = new Verifier(rules.game().loosestMotionRules(), world.terrain());
        this.referee = new Referee(rules.game(), counters::count);
        this.random = random;
    }

    Avatar join(Avatar avatar, long nowMs) {
        return avatar.with(referee.join(avatar.persona(), scene(avatar, nowMs, nowMs)));
    }

    Avatar restate(Avatar avatar, Line line, long nowMs) {
        return avatar.with(referee.restate(avatar.persona(), line, scene(avatar, nowMs, nowMs)));
    }

    Avatar obey(Avatar avatar, Command command, long nowMs) {
        long number = command.number();
        if (command.wish() instanceof Command.Move move) {
            return move(avatar.with(avatar.persona().withoutOldUtterances(nowMs)), command, move);
        }
        Avatar settled = avatar.after(number, avatar.verified(), avatar.pullback());
        Referee.Scene scene = scene(avatar, command.arrivalMs(), nowMs);
        if (command.wish() instanceof Command.Walk walk) {
            return walk(settled, walk, scene);
        }
        if (command.wish() instanceof Command.Say say) {
            counters.count(Counters.Event.MESSAGES);
            return settled.with(referee.judge(avatar.persona(), number, say.saying(), scene));
        }
        return settled.with(
                referee.refuse(avatar.persona(), number, ((Command.Refused) command.wish()).refusal(), scene));
    }

    private Avatar move(Avatar avatar, Command command, Command.Move move) {
        if (move.echo() != avatar.verified().correction()) {
            counters.count(Counters.Event.VOID_MOVES);
            return avatar.after(command.number(), avatar.verified(), avatar.pullback());
        }
        Verifier.Verdict verdict = verifier.judge(avatar.verified(), move.motion(), command.arrivalMs());
        Refusal refusal = verdict.refusal();
        counters.count(refusal == null ? Counters.Event.MOVES : refusal);
        if (refusal == null && move.motion().timeMs() < command.arrivalMs() - LATE_MS) {
            counters.count(Counters.Event.LATE_MOVES);
        }
        return avatar.after(
                command.number(),
                verdict.state(),
                refusal == null ? avatar.pullback() : new Avatar.Pullback(command.number(), refusal));
    }

    /** The motion is the zone's own, yet it passes the verifier: a flood of walks must not gain by rounding. */
    private Avatar walk(Avatar avatar, Command.Walk walk, Referee.Scene scene) {
        long number = avatar.lastCommand();
        if (walk.speed() > 0 && !world.terrain().contains(walk.goal())) {
            return avatar.with(referee.refuse(avatar.persona(), number, Refusal.REFUSAL_OUTSIDE_WORLD, scene));
        }
        Track track = world.track(avatar.motion());
        long startMs = Math.max(scene.nowMs(), avatar.motion().timeMs());
        for (int earlierMs = 0; earlierMs < WALK_TRIES; earlierMs++) {
            Motion motion = towards(walk, Centimetres.roundPosition(track.positionAt(startMs - earlierMs)), startMs)
                    .withOrientation(track.orientationAt(startMs))
                    .rounded();
            Verifier.Verdict verdict = verifier.judge(avatar.verified(), motion, startMs);
            if (verdict.refusal() == null) {
                counters.count(Counters.Event.WALKS);
                Wire.Verdict.Builder answer =
                        Wire.Verdict.newBuilder().setCommand(number).setMotion(Motions.write(motion));
                return avatar.after(number, verdict.state(), avatar.pullback())
                        .with(referee.answer(avatar.persona(), answer, scene));
            }
        }
        return avatar.with(referee.refuse(avatar.persona(), number, Refusal.REFUSAL_TOO_FAST, scene));
    }

    private Motion towards(Command.Walk walk, Vec3 from, long startMs) {
        double speed = Math.min(walk.speed(), world.rules().maxSpeed());
        double distanceM = from.groundDistanceTo(walk.goal());
        if (speed == 0 || distanceM == 0) {
            return Motion.standing(startMs, from).withWalkMs(1);
        }
        double lengthMs = Math.ceil(distanceM / speed * 1000);
        Vec3 way = walk.goal().minus(from);
        return Motion.walking(startMs, from, Vec3.of(way.x(), way.y()).times(1000 / lengthMs))
                .rounded()
                .withWalkMs((int) Math.min(lengthMs, world.rules().horizonMs()));
    }

    private Referee.Scene scene(Avatar avatar, long arrivalMs, long nowMs) {
        return new Referee.Scene(avatar.id(), world.track(avatar.motion()).positionAt(nowMs), arrivalMs, nowMs, random);
    }
}
