package dev.plesio.bots.cheat;

import dev.plesio.bots.cheat.CheatPlanner.Step;
import dev.plesio.bots.measure.SentLog;
import dev.plesio.bots.measure.Stats;
import dev.plesio.bots.walk.BotMap;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Solids;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.MotionCodec;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Sends one cheating attempt after another. It sends all of an attempt, as a client on a slow link would. Then it waits
 * for the answers, obeys any correction, and rests until its allowance has refilled.
 */
public final class CheatSender {
    private static final long CLOCK_ERROR_NS = 50_000_000;
    private static final long REST_NS = 1_000_000_000;

    private final FrameInterceptor interceptor;
    private final SentLog log;
    private final Stats stats;
    private final LongSupplier clockNs;
    private final Cheat cheat;
    private final RandomGenerator random;
    private final long clockErrorNs;
    private final long restNs;
    private final ArrayDeque<Step> planned = new ArrayDeque<>();

    /** An oracle for each set of constraints since the previous attempt began, as a server may use the most lenient. */
    private final List<CheatOracle> oracles = new ArrayList<>();

    private int oraclesOfLastAttempt;
    private BotMap map;
    private CheatAttempt attempt = new CheatAttempt();
    private Wire.@Nullable Correction correction;
    private Vec3 position = Vec3.ZERO;
    private long lastCommand;
    private long echo;
    private long constraintsNumber;
    private long lastStepNs;
    private long lastFrameMs;
    private long restUntilNs;
    private long lastPingNs;

    /**
     * The arrival of the ping before the last. One ping is in flight at a time, so the last left the server after this.
     */
    private long formerPingNs;

    /**
     * Create it before the bot enters the world, with its own copy of the map. The jitter is that of the bot's link.
     */
    public CheatSender(
            Cheat cheat,
            BotMap map,
            RandomGenerator random,
            Duration jitter,
            FrameInterceptor interceptor,
            SentLog log,
            Stats stats,
            LongSupplier clockNs) {
        this.interceptor = interceptor;
        this.log = log;
        this.stats = stats;
        this.clockNs = clockNs;
        this.cheat = cheat;
        this.map = map;
        this.random = random;
        this.clockErrorNs = CLOCK_ERROR_NS + jitter.toNanos();
        // Observers on slower links must have seen an attempt by the time that it is counted.
        this.restNs = Math.max(REST_NS, map.world().rules().allowanceMs() * 1_000_000L) + 2 * jitter.toNanos();
        addOracle();
        interceptor.readWith(this::read);
    }

    /** Where the cheater asks to start. */
    public Vec3 start() {
        return new CheatPlanner(cheat, map, random).start();
    }

    /** Continues in another world. */
    public void enter(BotMap other) {
        map = other;
        addOracle();
    }

    /** Sets the doors, the solids and the maximum speed that apply to the cheater now. */
    @SuppressWarnings("ReferenceEquality")
    public void setConstraints(Terrain terrain, double maxSpeed) {
        Solids before = map.terrain().solids();
        if (map.setConstraints(terrain, maxSpeed) || before != terrain.solids()) {
            addOracle();
        }
    }

    /** Runs a frame that was due at {@code dueNs} and began at {@code frameNs}, which is {@code worldMs}. */
    public void frame(long dueNs, long frameNs, long worldMs) {
        lastFrameMs = worldMs;
        if (planned.isEmpty() && attempt.isAnswered() && frameNs >= restUntilNs && !isPushed(worldMs)) {
            finish(frameNs);
            obey();
            if (!map.terrain().solids().isEmpty()) {
                addOracle();
            }
            planned.addAll(new CheatPlanner(cheat, map, random).attemptFrom(position));
        }
        Step next = planned.peek();
        if (next != null && dueNs - lastStepNs >= next.waitMs() * 1_000_000) {
            lastStepNs = dueNs;
            send(planned.remove(), frameNs, worldMs);
        }
    }

    /** Counts the current attempt, as far as it has got. */
    public void finish(long nowNs) {
        attempt.judge(oracles, nowNs, stats);
        oracles.subList(0, Math.max(0, oraclesOfLastAttempt - 1)).clear();
        oraclesOfLastAttempt = oracles.size();
        attempt = new CheatAttempt();
    }

    /** A server lets a client pass a new solid for the maximum age, in case it has not heard of it. */
    private void addOracle() {
        Solids enforced =
                map.terrain().solids().asOf(lastFrameMs - map.world().rules().maxAgeMs() - REST_NS / 1_000_000);
        oracles.add(new CheatOracle(
                map.terrain().with(enforced), map.world().rules().withMaxSpeed(map.maxSpeed()), clockErrorNs));
    }

    private boolean isPushed(long worldMs) {
        return correction != null
                && worldMs
                        < correction.getMotion().getTimeMs()
                                + correction.getMotion().getWalkMs();
    }

    private void obey() {
        if (correction != null) {
            echo = correction.getNumber();
            Track track = map.world().on(map.terrain()).track(MotionCodec.read(correction.getMotion()));
            position = track.positionAt(track.stopMs());
            correction = null;
        }
    }

    private void send(Step step, long frameNs, long worldMs) {
        Motion motion = Motion.walking(worldMs + step.leadMs(), step.position(), step.velocity())
                .rounded();
        position = motion.position();
        attempt.add(++lastCommand, step, position, frameNs, formerPingNs, log.add(frameNs, motion));
        interceptor.forge(Wire.Command.newBuilder()
                .setNumber(lastCommand)
                .setMove(Wire.Move.newBuilder()
                        .setMotion(MotionCodec.write(motion))
                        .setEcho(echo)
                        .setFooting(constraintsNumber))
                .build());
    }

    private void read(ServerFrame frame) {
        if (frame.hasEntered()) {
            // After a resume, the answers that an attempt was waiting for do not come.
            finish(clockNs.getAsLong());
            planned.clear();
            correction = null;
            position = MotionCodec.read(frame.getEntered().getMotion().getPosition());
            lastCommand = frame.getEntered().getSettled();
            echo = frame.getEntered().getCorrection();
            constraintsNumber = frame.getEntered().getFooting().getNumber();
        }
        if (frame.hasPing()) {
            formerPingNs = lastPingNs;
            lastPingNs = clockNs.getAsLong();
        }
        if (frame.hasFooting()) {
            constraintsNumber = frame.getFooting().getNumber();
        }
        if (frame.hasCorrection()) {
            correction = frame.getCorrection();
            if (correction.getCommand() == 0) {
                attempt.overtake(lastCommand + 1);
            } else {
                attempt.refuse(correction.getCommand());
            }
        }
        if (frame.getSettled() != 0) {
            long nowNs = clockNs.getAsLong();
            attempt.acknowledge(frame.getSettled(), nowNs);
            restUntilNs = nowNs + restNs;
        }
    }
}
