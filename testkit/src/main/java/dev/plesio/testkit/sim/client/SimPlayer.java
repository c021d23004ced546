package dev.plesio.testkit.sim.client;

import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Login;
import dev.plesio.client.Replica;
import dev.plesio.protocol.terrain.Pathfinder;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.session.login.Guests;
import dev.plesio.testkit.sim.SimScheduler;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.random.RandomGenerator;

/** An honest player: the real client library, with a game loop that walks where the test tells it to. */
public final class SimPlayer {
    private static final int FRAME_MS = 33;
    private static final int FRAME_JITTER_MS = 15;
    private static final int MAX_SEARCHED_TILES = 20_000;

    private final String name;

    private final SimLink link;
    private final DeviceClock clock;
    private final RandomGenerator random;
    private final Client client;
    private final WaypointWalker walker = new WaypointWalker();
    private final ClientRecorder recorder = new ClientRecorder();

    private boolean movesLocally = true;
    private OptionalDouble speed = OptionalDouble.empty();

    public SimPlayer(String name, Login login, SimLink link, SimScheduler scheduler, RandomGenerator random) {
        this.name = name;

        this.link = link;
        this.clock = new DeviceClock(scheduler, random.nextLong() / 2);
        this.random = random;
        this.client = Client.connect(link.transport(), login, recorder, clock::nanos);

        scheduler.every(() -> FRAME_MS + random.nextInt(-FRAME_JITTER_MS, FRAME_JITTER_MS + 1), this::frame);
    }

    public long id() {
        return client.avatar().map(Avatar::id).orElseGet(() -> Guests.idOf(name));
    }

    public Client client() {
        return client;
    }

    public SimLink link() {
        return link;
    }

    public DeviceClock clock() {
        return clock;
    }

    /** The events that the client has reported so far. */
    public ClientRecorder recorder() {
        return recorder;
    }

    public boolean isPlaying() {
        return client.avatar().isPresent() && client.disconnectCause().isEmpty();
    }

    /** The avatar's position on the player's own screen. */
    public Vec3 position() {
        return client.avatar().orElseThrow().position();
    }

    /** Another entity's position on this player's screen, if it is in view. */
    public Optional<Vec3> sees(long other) {
        return client.replica(other).map(Replica::position);
    }

    /** Sets the walking speed. By default it follows the avatar's current maximum speed. */
    public void setSpeed(double metresPerS) {
        speed = OptionalDouble.of(metresPerS);
    }

    /** Walks straight from each point to the next, and stops at the last. */
    public void walk(Vec3... waypoints) {
        movesLocally = true;
        walker.follow(List.of(waypoints), from -> List.of());
    }

    /** Walks through the points in a loop. */
    public void patrol(Vec3... waypoints) {
        walker.follow(List.of(), from -> List.of(waypoints));
    }

    /** Keeps walking around walls to random goals, each within the range of the last. */
    public void roam(double rangeM) {
        walker.follow(List.of(), from -> {
            Vec3 goal = from.plus(Vec3.of(random.nextDouble(-rangeM, rangeM), random.nextDouble(-rangeM, rangeM)));
            return terrain().isOpen(goal)
                    ? new Pathfinder(terrain()).waypoints(from, goal, MAX_SEARCHED_TILES)
                    : List.of();
        });
    }

    /** Walks with verified sync (server-authoritative movement): the avatar moves only when the server answers. */
    public void walkVerified(Vec3 goal) {
        movesLocally = false;
        Avatar avatar = client.avatar().orElseThrow();
        avatar.walkTo(goal, avatar.maxSpeed());
    }

    /** Stops its client-side walk. A verified walk continues to its goal. */
    public void stop() {
        walker.follow(List.of(), from -> List.of());
    }

    public boolean hasArrived() {
        return walker.hasArrived();
    }

    public void leave() {
        client.close();
    }

    @Override
    public String toString() {
        return name;
    }

    private boolean frame() {
        int interruptions = recorder.corrections().size() + recorder.displacements();
        client.update();
        if (recorder.corrections().size() + recorder.displacements() > interruptions) {
            walker.clearPath();
        }
        client.avatar()
                .filter(avatar -> movesLocally && !avatar.isPushed() && !avatar.isHeld())
                .ifPresent(this::step);
        return client.disconnectCause().isEmpty();
    }

    /** Advances one frame. The walk ends if a door or a solid has closed on its path. */
    private void step(Avatar avatar) {
        Vec3 from = avatar.position();
        Vec3 to = walker.step(from, speed.orElse(avatar.maxSpeed()) * client.frameSeconds());
        boolean meetsSolid = !terrain().isLevel() && terrain().solids().firstHit(from, to) <= 1;
        if (!meetsSolid && (terrain().isOpen(to) || !terrain().with(List.of()).isOpen(to))) {
            avatar.moveTo(to);
        } else {
            walker.clearPath();
        }
    }

    private Terrain terrain() {
        return client.world().orElseThrow().terrain();
    }
}
