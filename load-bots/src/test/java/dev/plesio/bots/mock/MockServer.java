package dev.plesio.bots.mock;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import dev.plesio.bots.FakeClock;
import dev.plesio.client.Transport;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.motion.Verifier;
import dev.plesio.protocol.motion.Verifier.Verdict;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.FootingCodec;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;

/** A minimal correct server in memory, with a switch for each defect that the bots should detect. */
public final class MockServer {
    private static final int INSTANT_WALK_MS = 1;

    public interface Judge {
        Verdict judge(VerifierState last, Motion move, long arrivalMs);
    }

    public final List<Link> links = new ArrayList<>();

    private static final long PING_INTERVAL_MS = 350;

    public Judge judge;
    public boolean checksPongs = true;
    public UnaryOperator<Vec3> spawn = asked -> asked;
    public BiPredicate<Integer, Integer> hides = (viewer, other) -> false;
    public boolean sendsLeaves = true;
    public boolean sendsUpdates = true;
    public boolean leaksRefusedMoves;
    public boolean answers = true;
    public boolean listens = true;
    public int paddingBytes;
    public long tickMs = 20;
    public Vec3 shift = Vec3.ZERO;
    public int pingMs;
    public long verdictDelayMs;
    public int walksToRefuse;
    public boolean givesTickets;

    public final MockProbes probes = new MockProbes();

    public final List<Wire.Hello> hellos = new ArrayList<>();

    public int moves;
    public int longestWalkMs;
    public boolean separatesWorlds = true;

    /** If set, players are of a kind that has this view radius. */
    public int announcedRadiusM;

    /** If set, views have this radius, whatever is announced. */
    public int actualRadiusM;

    private final WorldInfo world;
    private final FakeClock time;

    public MockServer(WorldInfo world, FakeClock time) {
        this.world = world;
        this.time = time;
        this.judge = new Verifier(world.rules(), world.terrain())::judge;
        time.after(1_000_000, this::tick);
    }

    public Link connect() {
        Link link = new Link(links.size(), nowMs());
        links.add(link);
        return link;
    }

    private long nowMs() {
        return time.nowNs() / 1_000_000;
    }

    private void tick() {
        links.stream().filter(link -> link.playing && !link.closed).forEach(Link::sendView);
        time.after(tickMs * 1_000_000, this::tick);
    }

    public final class Link implements Transport {
        public double walkedM;

        private final int index;
        private final long openedMs;
        private long settled;
        private final List<MovementConstraints> constraints = new ArrayList<>(List.of(MovementConstraints.USUAL));
        private final Map<Integer, Motion> shown = new HashMap<>();
        private final ServerFrame.Builder outgoing = ServerFrame.newBuilder();
        private String instance = "";
        private Terrain ground = world.terrain();
        private List<Patch> patches = List.of();
        private Events events;
        private VerifierState state;
        private Motion published;
        private long lastSentMs;
        private long pingedMs;
        private long answeredPingMs;
        private boolean awaitsPong;
        private boolean closed;
        private boolean lingers;
        private boolean playing;

        Link(int index, long openedMs) {
            this.index = index;
            this.openedMs = openedMs;
            this.lastSentMs = openedMs;
        }

        @Override
        public void open(Events newEvents) {
            events = newEvents;
            closed = false;
            awaitsPong = false;
            lastSentMs = openedMs;
            time.after(0, listens ? events::opened : this::close);
        }

        @Override
        public void send(byte[] bytes) {
            if (closed || !answers) {
                return;
            }
            try {
                ClientFrame frame = ClientFrame.parseFrom(bytes);
                if (frame.hasHello()) {
                    hellos.add(frame.getHello());
                    outgoing.setWelcome(WelcomeCodec.write(world).toBuilder()
                                    .addAllRoutes(MockGame.ROUTES)
                                    .addAllRoutes(MockProbes.ROUTES)
                                    .addKinds(Wire.Kind.newBuilder()
                                            .setName("mock.Player")
                                            .setMovement(WelcomeCodec.write(world.rules()))
                                            .setViewRadiusCm(100 * announcedRadiusM))
                                    .setPredictAboveMs(80))
                            .setPing(Wire.Ping.newBuilder().setRoundTripMs(pingMs))
                            .setTimeModifiedMs(-openedMs);
                    flush(begin());
                }
                if (frame.hasEnter() && state != null) {
                    resume();
                } else if (frame.hasEnter()) {
                    enter(spawn.apply(MotionCodec.read(frame.getEnter().getPosition())));
                }
                if (frame.hasPong() && awaitsPong) {
                    awaitsPong = false;
                    answeredPingMs = pingedMs;
                }
                frame.getCommandsList().forEach(this::obey);
            } catch (InvalidProtocolBufferException e) {
                throw new AssertionError(e);
            }
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                events.closed("the link broke");
            }
        }

        /** The same link, once it no longer serves. Its client's clock still counts from the first. */
        @Override
        public Optional<Transport> redial() {
            return playing && !closed ? Optional.empty() : Optional.of(this);
        }

        /** The connection breaks, and the avatar stays in the world. */
        public void cut() {
            close();
            lingers = true;
            playing = false;
        }

        public Vec3 position() {
            return world.on(ground.with(patches)).track(published).positionAt(nowMs());
        }

        public void teleport(Vec3 position) {
            displace(Motion.standing(nowMs(), position).withWalkMs(INSTANT_WALK_MS));
        }

        /** Into an instance of another map. */
        public void teleport(String newInstance, Terrain newGround, Vec3 position) {
            instance = newInstance;
            ground = newGround;
            teleport(position);
            outgoing.getCorrectionBuilder()
                    .setWorld(Wire.World.newBuilder()
                            .setMap("cave")
                            .setInstance(instance)
                            .setGround(WelcomeCodec.write(world.on(ground)).getGround()));
        }

        public void push(Vec3 velocity) {
            displace(Motion.walking(nowMs(), position(), velocity).withWalkMs(300));
        }

        public void setFooting(double maxSpeed, Patch... doors) {
            constraints.add(new MovementConstraints(constraints.size(), maxSpeed, List.of(doors)));
            outgoing.setFooting(FootingCodec.write(constraints()));
        }

        private MovementConstraints constraints() {
            return constraints.get(constraints.size() - 1);
        }

        private void displace(Motion motion) {
            published = motion.rounded();
            patches = constraints().patches();
            state = new VerifierState(published, world.rules().allowanceM(), 0, state.correction() + 1);
            outgoing.setCorrection(
                    Wire.Correction.newBuilder().setNumber(state.correction()).setMotion(MotionCodec.write(published)));
            outgoing.setFooting(FootingCodec.write(constraints()));
        }

        private Verdict judge(Motion move, MovementConstraints on) {
            if (checksPongs && move.timeMs() < answeredPingMs - 1_000) {
                return new Verifier(world.rules(), ground)
                        .judge(state, patches, move, patches, Long.MAX_VALUE, nowMs());
            }
            if (on.number() == 0 && instance.isEmpty()) {
                return judge.judge(state, move, nowMs());
            }
            List<Patch> before = patches;
            patches = on.patches();
            return new Verifier(world.rules(), ground)
                    .judge(state, before, move.withMaxSpeed(on.maxSpeed()), patches, nowMs());
        }

        private boolean isInWorld() {
            return state != null && (lingers || !closed);
        }

        private void enter(Vec3 position) {
            published = Motion.standing(nowMs(), position);
            state = VerifierState.fresh(published, world.rules());
            outgoing.setEntered(entered());
        }

        private void resume() {
            shown.clear();
            outgoing.setEntered(entered().setResumed(true).setSettled(settled).setCorrection(state.correction()));
        }

        private Wire.Entered.Builder entered() {
            playing = true;
            return Wire.Entered.newBuilder()
                    .setId(1000 + index)
                    .setState(Wire.State.newBuilder().setKind(1))
                    .setMotion(MotionCodec.write(published))
                    .setTicket(givesTickets ? ByteString.copyFromUtf8("ticket") : ByteString.EMPTY);
        }

        private void obey(Wire.Command command) {
            if (command.getNumber() != ++settled) {
                throw new AssertionError("expected command " + settled + ", but got " + command);
            }
            outgoing.setSettled(settled);
            if (command.hasWalk()) {
                walk(command.getNumber(), command.getWalk());
            } else if (MockProbes.include(command.getSend())) {
                probes.judge(1000 + index, command).forEach(outgoing::addNotices);
            } else if (command.hasSend()) {
                relay(command.getNumber(), command.getSend());
            } else {
                move(command);
            }
        }

        private void walk(long command, Wire.Walk walk) {
            Wire.Verdict.Builder verdict = Wire.Verdict.newBuilder().setCommand(command);
            if (walksToRefuse > 0) {
                walksToRefuse--;
                answer(verdict.setRefusal(Refusal.REFUSAL_TOO_FAST));
                return;
            }
            if (walk.getEcho() != state.correction()) {
                answer(verdict.setRefusal(Refusal.REFUSAL_OVERTAKEN));
                return;
            }
            Vec3 way = MotionCodec.read(walk.getGoal()).minus(position()).times(Math.signum(walk.getSpeedCmPerS()));
            int lengthMs = 1 + (int) (way.groundLength() * 100_000 / Math.max(1, walk.getSpeedCmPerS()));
            walkedM += published.position().groundDistanceTo(position());
            published = Motion.walking(nowMs(), position(), way.times(1000.0 / lengthMs))
                    .rounded()
                    .withMaxSpeed(constraints().maxSpeed())
                    .withWalkMs(Math.min(lengthMs, world.rules().horizonMs()));
            patches = constraints().patches();
            state = new VerifierState(published, world.rules().allowanceM(), 0, state.correction());
            longestWalkMs = Math.max(longestWalkMs, published.walkMs());
            answer(verdict.setMotion(MotionCodec.write(published)));
        }

        private void relay(long command, Wire.Send send) {
            Refusal refusal = MockGame.judge(send);
            if (MockGame.isImportant(send)) {
                answer(Wire.Verdict.newBuilder()
                        .setCommand(command)
                        .setRefusal(refusal)
                        .setTimeMs(nowMs()));
            }
            Wire.Delivery.Builder delivery = Wire.Delivery.newBuilder()
                    .setRoute(send.getRoute())
                    .setSender(1000 + index)
                    .setPayload(send.getPayload())
                    .setTimeMs(nowMs());
            for (Link other : links) {
                if (other != this && other.isInWorld() && refusal == Refusal.REFUSAL_UNSPECIFIED) {
                    other.outgoing.addNotices(Wire.Notice.newBuilder().setDelivery(delivery));
                }
            }
        }

        private void answer(Wire.Verdict.Builder verdict) {
            time.after(
                    verdictDelayMs * 1_000_000,
                    () -> outgoing.addNotices(Wire.Notice.newBuilder().setVerdict(verdict)));
        }

        private void move(Wire.Command command) {
            Motion move = MotionCodec.read(command.getMove().getMotion());
            moves++;
            if (command.getMove().getEcho() == state.correction()) {
                Verdict verdict =
                        judge(move, constraints.get((int) command.getMove().getFooting()));
                state = verdict.state();
                published = state.motion();
                if (verdict.refusal() != null) {
                    outgoing.setCorrection(Wire.Correction.newBuilder()
                            .setNumber(state.correction())
                            .setCommand(command.getNumber())
                            .setReason(verdict.refusal())
                            .setMotion(MotionCodec.write(published)));
                }
            }
            published = leaksRefusedMoves ? move : published;
        }

        private void sendView() {
            FrameWriter frame = begin();
            for (Link other : links) {
                Motion known = shown.get(other.index);
                double rangeM = (actualRadiusM > 0 ? actualRadiusM : world.viewRadiusM())
                        + (known == null ? 0 : world.viewMarginM());
                boolean visible = other != this
                        && other.isInWorld()
                        && (instance.equals(other.instance) || !separatesWorlds)
                        && !hides.test(index, other.index)
                        && position().groundDistanceTo(other.position()) <= rangeM;
                if (visible && (known == null || (sendsUpdates && !known.equals(other.published)))) {
                    show(frame, other, known == null);
                } else if (!visible && known != null && sendsLeaves) {
                    shown.remove(other.index);
                    frame.leave(other.index);
                }
            }
            if (!awaitsPong && nowMs() >= pingedMs + PING_INTERVAL_MS) {
                awaitsPong = true;
                pingedMs = nowMs();
                outgoing.setPing(Wire.Ping.newBuilder().setRoundTripMs(pingMs));
            }
            if (paddingBytes > 0) {
                outgoing.setUnknownFields(padding());
            }
            flush(frame);
        }

        private UnknownFieldSet padding() {
            return UnknownFieldSet.newBuilder()
                    .addField(
                            999,
                            UnknownFieldSet.Field.newBuilder()
                                    .addLengthDelimited(ByteString.copyFrom(new byte[paddingBytes]))
                                    .build())
                    .build();
        }

        private void show(FrameWriter frame, Link other, boolean arrives) {
            Motion motion = other.published;
            shown.put(other.index, motion);
            if (arrives) {
                frame.arrival(other.index, 1000 + other.index);
            }
            Motion shifted = Motion.walking(motion.timeMs(), motion.position().plus(shift), motion.velocity())
                    .withWalkMs(motion.walkMs());
            byte[] body = MotionRecords.encodeBody(shifted);
            frame.motion(other.index, motion.timeMs(), body, body.length);
        }

        private FrameWriter begin() {
            FrameWriter frame = new FrameWriter();
            frame.begin(nowMs(), nowMs() - lastSentMs);
            lastSentMs = nowMs();
            return frame;
        }

        private void flush(FrameWriter frame) {
            frame.merge(outgoing.build().toByteArray());
            outgoing.clear();
            events.received(ByteString.copyFrom(frame.finish()).toByteArray());
        }
    }
}
