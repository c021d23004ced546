package dev.plesio.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.protocol.wire.WorldInfo;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** A client on a fake clock, the server's end of its transport, and a log of its listener's events. */
final class Rig implements Transport, Listener {
    /** 6 m/s, a threshold of 0.25 m, a heartbeat of 5 s, and 200 ms of smoothing for motions of 50 ms or older. */
    static final MotionRules RULES = new MotionRules(Model.FPW, 6, 20, 100, 0.25, 5_000, 50, 200, 300, 4_000);

    static final long PING_INTERVAL_MS = 350;
    static final Vec3 START = Vec3.of(500, 500);
    static final long FIRST_ECHO = 7;

    /** World time when the client is made: sixty days, which is past 32 bits. */
    static final long T0 = 60L * 24 * 3_600_000;

    final List<ClientFrame> sent = new ArrayList<>();
    /** By command, the earliest stamp that the pongs before it allow. */
    final Map<Long, Long> earliestMs = new HashMap<>();

    final List<String> heard = new ArrayList<>();
    final Client client;
    Transport.Events link;
    Consumer<String> onHeard = event -> {};
    boolean closed;

    /** Whether the client is given another transport when it asks. What it sends on any of them ends here. */
    boolean redials;

    int addresses = 1;
    List<URI> suggested = List.of();

    /** The later transports that the client has opened and not closed. */
    final Set<Transport.Events> redialled = new LinkedHashSet<>();

    /** When each transport was opened. */
    final List<Long> dialledMs = new ArrayList<>();

    long clockNs = -123_456_789;
    long nowMs = T0;

    /** When the server last sent a ping, if it {@linkplain #pinging does}. */
    long pingedMs = Long.MAX_VALUE;

    private long lastSendMs = T0;

    Rig(Login login) {
        client = Client.connect(this, login, this, () -> clockNs);
    }

    /** A client whose avatar stands in the middle of a flat field. */
    static Rig entered() {
        return entered(world(Terrain.flat(1_000, 100), RULES), START);
    }

    static Rig entered(WorldInfo world, Vec3 start) {
        return entered(
                Login.guest("ada"),
                welcome(world),
                Wire.Entered.newBuilder().setMotion(MotionCodec.write(Motion.standing(T0, start))));
    }

    static Rig entered(Login login, ServerFrame.Builder welcome, Wire.Entered.Builder entered) {
        Rig rig = new Rig(login);
        rig.link.opened();
        rig.deliver(welcome);
        rig.deliver(ServerFrame.newBuilder()
                .setEntered(entered.setId(42).setSettled(100).setCorrection(FIRST_ECHO)));
        rig.sent.clear();
        rig.heard.clear();
        return rig;
    }

    static WorldInfo world(Terrain terrain, MotionRules rules) {
        return new WorldInfo(terrain, rules, new ZoneGrid(128), 50, 8, 16_000, true);
    }

    static ServerFrame.Builder welcome(WorldInfo world) {
        return ServerFrame.newBuilder().setTimeModifiedMs(-T0).setWelcome(WelcomeCodec.write(world));
    }

    static void assertNear(Vec3 actual, Vec3 expected) {
        assertThat(actual.distanceTo(expected))
                .as("%s is at %s", actual, expected)
                .isLessThan(1e-6);
    }

    Avatar avatar() {
        return client.avatar().orElseThrow();
    }

    /** From now on the server pings as a real one does, also while the game is busy. The pongs are not kept. */
    Rig pinging() {
        pingedMs = nowMs;
        return this;
    }

    /** Lets time pass while the game is busy. */
    void pass(long ms) {
        long endMs = nowMs + ms;
        while (pingedMs <= endMs - PING_INTERVAL_MS) {
            pingedMs += PING_INTERVAL_MS;
            advance(pingedMs - nowMs);
            receive(ServerFrame.newBuilder().setPing(Wire.Ping.getDefaultInstance()));
            sent.removeIf(ClientFrame::hasPong);
        }
        advance(endMs - nowMs);
    }

    private void advance(long ms) {
        nowMs += ms;
        clockNs += ms * 1_000_000;
    }

    /** Begins the game's next frame, this much later. */
    void frame(long ms) {
        pass(ms);
        client.update();
    }

    /** Plays frames of 20 ms in which the avatar moves at a velocity. */
    void walk(Vec3 velocity, long ms) {
        for (long done = 0; done < ms; done += 20) {
            frame(20);
            avatar().moveTo(avatar().position().plus(velocity.times(client.frameSeconds())));
        }
    }

    /** Receives a packet that the server has just sent. */
    void receive(ServerFrame.Builder frame) {
        link.received(frame.setTimeStepMs(nowMs - lastSendMs).build().toByteArray());
        lastSendMs = nowMs;
    }

    /** The same, followed by an update of the client. */
    void deliver(ServerFrame.Builder frame) {
        receive(frame);
        client.update();
    }

    /** Plays frames until the client has opened another transport, and lets that connect. */
    void awaitRedial() {
        for (Transport.Events lost = link; link == lost; frame(10)) {
            assertThat(client.disconnectCause()).isEmpty();
        }
        sent.clear();
        lastSendMs = T0;
        link.opened();
    }

    List<Wire.Command> commands() {
        return sent.stream().flatMap(frame -> frame.getCommandsList().stream()).toList();
    }

    List<Motion> motions() {
        return commands().stream()
                .map(command -> MotionCodec.read(command.getMove().getMotion()))
                .toList();
    }

    @Override
    public void open(Transport.Events events) {
        link = events;
        dialledMs.add(nowMs);
    }

    @Override
    public Optional<Transport> redial() {
        return redials ? Optional.of(new Redial()) : Optional.empty();
    }

    @Override
    public Optional<Transport> relocate(List<URI> urls) {
        suggested = urls;
        return redial();
    }

    @Override
    public int addresses() {
        return addresses;
    }

    @Override
    public void send(byte[] frame) {
        if (!closed) {
            record(frame);
        }
    }

    private void record(byte[] frame) {
        try {
            ClientFrame read = ClientFrame.parseFrom(frame);
            sent.add(read);
            read.getCommandsList().forEach(command -> earliestMs.put(command.getNumber(), pingedMs - 50));
        } catch (InvalidProtocolBufferException e) {
            throw new AssertionError("the client sent something that is not a frame", e);
        }
    }

    @Override
    public void close() {
        closed = true;
    }

    @Override
    public void onEntered(Avatar avatar) {
        hear("entered " + avatar.id());
    }

    @Override
    public void onAppeared(Replica replica) {
        hear("appeared " + replica.id());
    }

    @Override
    public void onMoved(Replica replica) {
        hear("moved " + replica.id());
    }

    @Override
    public void onVanished(Replica replica) {
        hear("vanished " + replica.id());
    }

    @Override
    public void onCorrected(Avatar avatar, Refusal reason) {
        hear("corrected " + reason);
    }

    @Override
    public void onStateChanged(Replica replica) {
        hear("restated " + replica.id());
    }

    @Override
    public void onDisplaced(Avatar avatar, Motion motion) {
        hear("displaced");
    }

    @Override
    public void onWorldChanged(WorldKey world) {
        hear("in " + world);
    }

    @Override
    public void onFootingChanged(Avatar avatar) {
        hear("constraints " + avatar.maxSpeed());
    }

    @Override
    public void onWalkRefused(long command, Refusal reason) {
        hear("walk " + reason);
    }

    @Override
    public void onGroup(Group group) {
        hear("group " + group.name());
    }

    @Override
    public void onGroupRemoved(Group group) {
        hear("left " + group.name());
    }

    @Override
    public void onVerdict(Action action) {
        hear("verdict " + action.status());
    }

    @Override
    public void onLed(long command, Motion motion) {
        hear("led " + command);
    }

    @Override
    public void onHoldings(Holdings holdings) {
        hear("holds " + holdings.stacks());
    }

    @Override
    public void onLoginDelayed(Disconnect cause) {
        hear("delayed " + cause);
    }

    @Override
    public void onInterrupted(Disconnect cause) {
        hear("interrupted");
    }

    @Override
    public void onResumed(Resumption how) {
        hear("resumed " + how);
    }

    @Override
    public void onDisconnected(Disconnect cause) {
        hear("disconnected");
    }

    private void hear(String event) {
        heard.add(event);
        onHeard.accept(event);
    }

    private final class Redial implements Transport {
        private Transport.Events own;

        @Override
        public void open(Transport.Events events) {
            own = events;
            redialled.add(events);
            Rig.this.open(events);
        }

        @Override
        public void send(byte[] frame) {
            if (redialled.contains(own)) {
                record(frame);
            }
        }

        @Override
        public void close() {
            redialled.remove(own);
        }

        @Override
        public Optional<Transport> redial() {
            return Rig.this.redial();
        }

        @Override
        public int addresses() {
            return addresses;
        }
    }
}
