package dev.plesio.testkit;

import com.google.protobuf.Message;
import dev.plesio.client.Action;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Replica;
import dev.plesio.client.bot.BotScript;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Level;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.testkit.sim.client.SimGameClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A player in a {@link TestWorld}, connected through the real client library. {@link #state} and {@link #position} read
 * the server; {@link #sees}, {@link #received} and {@link #client} read the client.
 */
public final class TestPlayer extends TestEntity {
    private static final int MAX_LINGER_MINUTES = 10;
    private static final Duration MAX_PING = Duration.ofSeconds(10);

    private static final int MAX_FRAMES_PER_SECOND = 250;

    /** A player's input in one frame of its client. */
    @FunctionalInterface
    public interface Input {
        /** Moves the avatar. {@code seconds} is the time since the frame before. */
        void apply(Avatar avatar, double seconds);
    }

    private final String name;
    private final SimGameClient gameClient;

    TestPlayer(TestWorld world, long id, String name, SimGameClient gameClient) {
        super(world, id);
        this.name = name;
        this.gameClient = gameClient;
    }

    /**
     * Sends a message as an action, and runs until its verdict arrives. For a minor message, which has no verdict, it
     * returns at once. Messages that the rule sent to others may still be in flight.
     */
    public Action act(Message message) {
        return await(client().messages().send(message));
    }

    /** Runs until the verdict arrives for an action that was sent through {@link #client}. */
    public Action await(Action action) {
        world.runUntil(() -> action.status() != Action.Status.PENDING
                || client().disconnectCause().isPresent());
        if (action.status() == Action.Status.PENDING || action.status() == Action.Status.UNKNOWN) {
            requireConnected();
        }
        return action;
    }

    /**
     * Walks to the goal at maximum speed, around walls and in a 3D level up and down its floors, then waits for {@linkplain TestWorld propagation}. The walk
     * ends early if the server moves the player, for example through a portal. Fails the test if there is no path.
     */
    public void walkTo(Vec3 goal) {
        startWalkingTo(goal);
        awaitArrival();
    }

    /**
     * Goes straight to the goal at maximum speed, through the air or through water, and stays there. Nothing checks the
     * way, so the server corrects a player who may not fly. Then waits for {@linkplain TestWorld propagation}.
     */
    public void flyTo(Vec3 goal) {
        requireConnected();
        stop();
        gameClient.startFlyingTo(goal);
        awaitArrival();
    }

    /** Jumps on the spot in a 3D level. See {@link #jump(Vec3)}. */
    public void jump() {
        jump(Vec3.ZERO);
    }

    /**
     * Jumps in a 3D level with this velocity over the ground, runs until the player has landed or the server has moved
     * it, then waits for {@linkplain TestWorld propagation}. A player who loses its floor falls by itself.
     */
    public void jump(Vec3 velocity) {
        requireConnected();
        Level level = gameClient.terrain().level();
        if (level == null) {
            throw new IllegalStateException(this + " is on tiles, and can jump only in a 3D level");
        }
        stop();
        gameClient.leap(new Vec3(velocity.x(), velocity.y(), level.physics().jumpSpeed()));
        world.runUntil(() -> !gameClient.isAirborne());
        world.awaitPropagation();
    }

    private void awaitArrival() {
        while (gameClient.isWalking()) {
            Vec3 before = client().avatar().orElseThrow().position();
            // Restart the timeout every 5 m, since crossing a map may take many minutes.
            world.runUntil(() -> !gameClient.isWalking()
                    || client().avatar().orElseThrow().position().distanceTo(before) > 5);
        }
        world.awaitPropagation();
    }

    /** Starts the same walk as {@link #walkTo}, and returns at once. */
    public void startWalkingTo(Vec3 goal) {
        requireConnected();
        stop();
        if (!gameClient.startWalkingTo(goal, Terrain.MAX_TILES)) {
            throw new AssertionError(this + " finds no way from " + position() + " to " + goal);
        }
    }

    /**
     * Lets a bot script control the player until the test makes it walk or stop. Returns at once. A script that throws
     * fails the test.
     */
    public void play(BotScript script) {
        requireConnected();
        gameClient.play(script, world.botContext);
    }

    /**
     * Runs until the client's next frame, and gives it this input, as a game's own loop would. Nothing checks the input
     * for walls or speed, so a test can also see what the server refuses. A walk or a script stops. In frames without
     * input the avatar stands.
     */
    public void frame(Input input) {
        requireConnected();
        stop();
        gameClient.runFrame(avatar -> input.apply(avatar, client().frameSeconds()));
    }

    /** Gives the same input to each {@link #frame} for this long. */
    public void frames(Duration length, Input input) {
        long endMs = world.nowMs() + length.toMillis();
        while (world.nowMs() < endMs) {
            frame(input);
        }
    }

    /** Sets how often its client is updated, which is 30 times a second by default. */
    public void setFrameRate(int perSecond) {
        if (perSecond < 1 || perSecond > MAX_FRAMES_PER_SECOND) {
            throw new IllegalArgumentException(
                    "a frame rate is from 1 to " + MAX_FRAMES_PER_SECOND + ", and not " + perSecond);
        }
        gameClient.setFrameMs(1_000 / perSecond);
    }

    /** Why the server has corrected the player's moves so far, oldest first. Teleports and pushes do not count. */
    public List<Refusal> corrections() {
        return gameClient.corrections();
    }

    /** Stops its walk or its script. */
    public void stop() {
        gameClient.stopWalkAndScript();
    }

    /** Logs out, runs until the avatar has left the world, then waits for {@linkplain TestWorld propagation}. */
    public void leave() {
        client().close();
        // A game may let the avatar linger for longer than the timeout of one runUntil.
        for (int minute = 0; minute < MAX_LINGER_MINUTES; minute++) {
            long endMs = world.nowMs() + 60_000;
            world.runUntil(() -> !exists() || world.nowMs() >= endMs);
        }
        world.runUntil(() -> !exists());
        world.awaitPropagation();
    }

    /**
     * Breaks the connection permanently, as when a browser tab is closed, then waits for {@linkplain TestWorld
     * propagation}. The avatar may linger in the world.
     */
    public void disconnect() {
        gameClient.link().cut(Duration.ZERO);
        world.awaitPropagation();
    }

    /** Breaks the connection for the given time, and runs until the client has resumed or given up. */
    public void interrupt(Duration length) {
        gameClient.interrupt(length);
        world.awaitPropagation();
    }

    /** Its inventory, read from the database. Also works while the player is offline. */
    public Holdings holdings() {
        return world.lookup.holdings(Owner.character(id()));
    }

    /**
     * Sets the round-trip time to the server, which is 20 ms by default. Each packet also has up to 5 ms of jitter.
     *
     * @param ping from 0 to 10 s
     */
    public void setPing(Duration ping) {
        if (ping.isNegative() || ping.compareTo(MAX_PING) > 0) {
            throw new IllegalArgumentException("a ping is from 0 to 10 s, and not " + ping);
        }
        gameClient.link().delay((int) ping.toMillis() / 2, 5);
        world.includePingInPropagation(ping);
    }

    /** Runs a rule supplied by the test on this player, then waits for {@linkplain TestWorld propagation}. */
    public void arrange(Rules.EntityRule<Player> rule) {
        world.arrange(this, (zone, player) -> rule.run(zone, (Player) player));
    }

    /** The client's replica of another entity, or empty if that is not in view. */
    public Optional<Replica> sees(TestEntity other) {
        return client().replica(other.id());
    }

    /**
     * All messages of a type that the client has received so far, oldest first. A verdict's reply is not among them:
     * see {@link Action#reply}.
     */
    public <M extends Message> List<M> received(Class<M> type) {
        return gameClient.received(Prototypes.nameOf(type)).stream()
                .map(payload -> Prototypes.parse(type, payload).orElseThrow())
                .toList();
    }

    /** The player's client. The test world updates it in each frame, and moves its avatar. */
    public Client client() {
        return gameClient.client();
    }

    @Override
    public String toString() {
        return name;
    }

    SimGameClient gameClient() {
        return gameClient;
    }

    void requireConnected() {
        client().disconnectCause().ifPresent(cause -> {
            throw new AssertionError(this + " is disconnected: " + cause);
        });
    }
}
