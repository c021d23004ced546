package dev.plesio.testkit.sim;

import dev.plesio.client.Client;
import dev.plesio.client.Login;
import dev.plesio.client.Replica;
import dev.plesio.protocol.terrain.Pathfinder;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.connection.Guests;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** An honest player: the real client library, with a game loop that walks where it is told to. */
public final class SimPlayer {
    private static final int FRAME_MS = 33;
    private static final int FRAME_JITTER_MS = 15;
    private static final int MAX_SEARCHED_TILES = 20_000;

    private final String name;
    private final WorldInfo world;
    private final Link link;
    private final DeviceClock clock;
    private final RandomGenerator random;
    private final Client client;
    private final Legs legs = new Legs();
    private final Experience experience = new Experience();

    private boolean ownLegs = true;

    SimPlayer(String name, Login login, WorldInfo world, Link link, Timeline timeline, RandomGenerator random) {
        this.name = name;
        this.world = world;
        this.link = link;
        this.clock = new DeviceClock(timeline, random.nextLong() / 2);
        this.random = random;
        this.client = Client.connect(link.transport(), login, experience, clock::nanos);
        legs.setSpeed(world.rules().maxSpeed());
        timeline.every(() -> FRAME_MS + random.nextInt(-FRAME_JITTER_MS, FRAME_JITTER_MS + 1), this::frame);
    }

    public long id() {
        return Guests.idOf(name);
    }

    public Client client() {
        return client;
    }

    public Link link() {
        return link;
    }

    public DeviceClock clock() {
        return clock;
    }

    /** All that the client has told its game so far. */
    public Experience experience() {
        return experience;
    }

    public boolean isPlaying() {
        return client.avatar().isPresent() && client.disconnect().isEmpty();
    }

    /** Where the player's own screen has the avatar. */
    public Vec3 position() {
        return client.avatar().orElseThrow().position();
    }

    /** Where this player's screen has another, if that one is in view. */
    public Optional<Vec3> sees(long other) {
        return client.replica(other).map(Replica::position);
    }

    /** The default is the world's maximum speed. */
    public void setSpeed(double metresPerS) {
        legs.setSpeed(metresPerS);
    }

    /** Walks straight from each point to the next, and stops at the last. */
    public void walk(Vec3... waypoints) {
        ownLegs = true;
        legs.follow(List.of(waypoints), from -> List.of());
    }

    /** Walks the points over and over. */
    public void patrol(Vec3... waypoints) {
        legs.follow(List.of(), from -> List.of(waypoints));
    }

    /** Walks round the walls to one random place after another, each within a range. */
    public void roam(double rangeM) {
        legs.follow(List.of(), from -> {
            Vec3 goal = from.plus(Vec3.of(random.nextDouble(-rangeM, rangeM), random.nextDouble(-rangeM, rangeM)));
            return world.terrain().isOpen(goal)
                    ? new Pathfinder(world.terrain()).waypoints(from, goal, MAX_SEARCHED_TILES)
                    : List.of();
        });
    }

    /** Asks the server for the walk, and from then on moves only when it answers. */
    public void walkVerified(Vec3 goal) {
        ownLegs = false;
        client.avatar().orElseThrow().walkTo(goal, world.rules().maxSpeed());
    }

    /** Stops its own legs. A verified walk runs to its end. */
    public void stop() {
        legs.follow(List.of(), from -> List.of());
    }

    public boolean hasArrived() {
        return legs.hasArrived();
    }

    public void leave() {
        client.close();
    }

    @Override
    public String toString() {
        return name;
    }

    private boolean frame() {
        int corrections = experience.corrections().size();
        client.update();
        if (experience.corrections().size() > corrections) {
            legs.loseWay();
        }
        client.avatar()
                .filter(avatar -> ownLegs)
                .ifPresent(avatar -> avatar.moveTo(legs.step(avatar.position(), client.frameSeconds())));
        return client.disconnect().isEmpty();
    }
}
