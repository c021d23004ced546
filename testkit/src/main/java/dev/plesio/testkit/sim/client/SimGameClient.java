package dev.plesio.testkit.sim.client;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Disconnect;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.client.Resumption;
import dev.plesio.client.bot.BotScript;
import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Level;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.testkit.sim.Simulation;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The client behind a {@code TestPlayer}: the real client library, a game loop that walks at the allowed speed, and a
 * record of received messages.
 */
public final class SimGameClient {
    private static final int DEFAULT_FRAME_MS = 33;

    private final SimLink link;
    private final Client client;
    private final WaypointWalker walker = new WaypointWalker();
    private final LevelMover levelMover = new LevelMover();
    private final List<Refusal> corrections = new ArrayList<>();

    /**
     * Payloads are read from the link, because the client allows one handler per type, and that is left to the test.
     */
    private final Queue<Wire.Delivery> arrived = new ArrayDeque<>();

    private final Map<String, List<ByteString>> received = new HashMap<>();

    private final RandomGenerator random;
    private final Simulation sim;
    private int frameMs = DEFAULT_FRAME_MS;
    private int resumes;
    private boolean resuming;
    private @Nullable Consumer<Avatar> nextInput;
    private @Nullable ScriptDriver scriptDriver;

    public SimGameClient(Simulation sim, Login login) {
        this.sim = sim;
        this.random = sim.random();
        this.link = sim.link();
        link.alterDown(this::noteDeliveries);
        DeviceClock clock = new DeviceClock(sim.scheduler, sim.random().nextLong() / 2);
        this.client = Client.connect(link.transport(), login, new Movement(), clock::nanos);
        client.messages()
                .onDelivered(how -> received.computeIfAbsent(how.message().kind(), name -> new ArrayList<>())
                        .add(arrived.remove().getPayload()));
        sim.scheduler.every(() -> frameMs, this::frame);
    }

    public Client client() {
        return client;
    }

    public SimLink link() {
        return link;
    }

    /** The payloads of one type that the client has received so far. */
    public List<ByteString> received(String type) {
        return received.getOrDefault(type, List.of());
    }

    /** Starts walking to the goal around walls. Returns false if there is no path. */
    public boolean startWalkingTo(Vec3 goal, int maxSearchedTiles) {
        Terrain terrain = terrain();
        Vec3 from = client.avatar().orElseThrow().position();
        List<Vec3> path =
                terrain.geometry().findPath(from, goal, maxSearchedTiles).points();
        levelMover.setFlying(false);
        walker.follow(path, end -> List.of());
        return !path.isEmpty();
    }

    /** Starts going straight to the goal, where it stays even if that is in the air. */
    public void startFlyingTo(Vec3 goal) {
        levelMover.setFlying(true);
        walker.follow(List.of(goal), from -> List.of());
    }

    /** Starts a jump or a fall in a 3D level. */
    public void leap(Vec3 velocity) {
        levelMover.jump(client.avatar().orElseThrow().position(), velocity);
    }

    public List<Refusal> corrections() {
        return List.copyOf(corrections);
    }

    public boolean isAirborne() {
        return levelMover.isAirborne() && client.disconnectCause().isEmpty();
    }

    /** The client's terrain, with the triangles that a game's engine would have. */
    public Terrain terrain() {
        Terrain seen = client.world().orElseThrow().terrain();
        Level level = seen.isLevel()
                ? sim.cluster.config.info(client.worldKey()).terrain().level()
                : null;
        return level == null ? seen : seen.with(level);
    }

    /** Lets a script control the player from the next frame on. */
    public void play(BotScript script, SimBotContext botContext) {
        scriptDriver = new ScriptDriver(this, script, botContext, new SplittableRandom(random.nextLong()));
        stop();
    }

    /** Stops its walk and its script. */
    public void stopWalkAndScript() {
        scriptDriver = null;
        stop();
    }

    /** Breaks the connection for this long, and runs until the client has resumed or given up. */
    public void interrupt(Duration length) {
        int before = resumes;
        link.setReconnectAllowed(true);
        link.cut(length);
        sim.run(length);
        sim.runUntil(() -> resumes > before || client.disconnectCause().isPresent());
        link.setReconnectAllowed(false);
    }

    /**
     * Lets the client reconnect while a fault runs, and runs until it has resumed or given up, if the fault has cost it
     * its connection.
     */
    public static void surviving(Simulation sim, List<SimGameClient> clients, Runnable fault) {
        clients.forEach(each -> each.link.setReconnectAllowed(true));
        fault.run();
        sim.runUntil(() -> clients.stream().noneMatch(SimGameClient::isResuming));
        clients.forEach(each -> each.link.setReconnectAllowed(false));
    }

    public void setFrameMs(int frameMs) {
        this.frameMs = frameMs;
    }

    /** Runs until the client's next frame, in which this input moves the avatar. */
    public void runFrame(Consumer<Avatar> input) {
        nextInput = input;
        sim.runUntil(() -> nextInput == null || client.disconnectCause().isPresent());
    }

    private boolean isResuming() {
        return resuming && client.disconnectCause().isEmpty();
    }

    void stop() {
        walker.clearPath();
        levelMover.interrupt();
    }

    public boolean isWalking() {
        return !walker.hasArrived() && client.disconnectCause().isEmpty();
    }

    private boolean frame() {
        client.update();
        Consumer<Avatar> input = nextInput;
        nextInput = null;
        client.avatar().ifPresent(input == null ? this::step : input);
        if (scriptDriver != null && client.disconnectCause().isEmpty()) {
            scriptDriver.frame();
        }
        return client.disconnectCause().isEmpty();
    }

    private void step(Avatar avatar) {
        if (avatar.isPushed()) {
            return;
        }
        if (walker.hasArrived() && terrain().isLevel()) {
            avatar.moveTo(levelMover.step(avatar.position(), client.frameSeconds(), LevelGeometry.of(terrain())));
        } else {
            avatar.moveTo(walker.step(avatar.position(), avatar.maxSpeed() * client.frameSeconds()));
        }
    }

    private byte[] noteDeliveries(byte[] frame) {
        try {
            Wire.ServerFrame.parseFrom(frame).getNoticesList().stream()
                    .filter(Wire.Notice::hasDelivery)
                    .forEach(notice -> arrived.add(notice.getDelivery()));
        } catch (InvalidProtocolBufferException e) {
            throw new AssertionError("the server sent an unreadable frame", e);
        }
        return frame;
    }

    /** A walk ends when the server puts the avatar somewhere else. */
    private final class Movement implements Listener {
        @Override
        public void onInterrupted(Disconnect cause) {
            resuming = true;
        }

        @Override
        public void onResumed(Resumption how) {
            resumes++;
            resuming = false;
        }

        @Override
        public void onCorrected(Avatar avatar, Refusal reason) {
            corrections.add(reason);
            stop();
        }

        @Override
        public void onDisplaced(Avatar avatar, Motion motion) {
            stop();
        }

        @Override
        public void onWorldChanged(WorldKey world) {
            stop();
        }
    }
}
