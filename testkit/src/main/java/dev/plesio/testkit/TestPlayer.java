package dev.plesio.testkit;

import com.google.protobuf.Message;
import dev.plesio.client.Action;
import dev.plesio.client.Client;
import dev.plesio.client.Replica;
import dev.plesio.client.bot.BotScript;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.testkit.sim.client.SimGameClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A player in a {@link TestWorld}, with a real client. Its {@link #state} and {@link #position} are the server's. */
public final class TestPlayer extends TestEntity {
    private static final int MAX_LINGER_MINUTES = 10;
    private static final Duration MAX_PING = Duration.ofSeconds(10);

    private final String name;
    private final SimGameClient gameClient;

    TestPlayer(TestWorld world, long id, String name, SimGameClient gameClient) {
        super(world, id);
        this.name = name;
        this.gameClient = gameClient;
    }

    /**
     * Sends a message, and runs until its verdict. A minor message has none to wait for. What its rule has sent to
     * others may still be under way.
     */
    public Action act(Message message) {
        return await(client().messages().send(message));
    }

    /** Runs until the verdict on a message that was sent through the {@link #client}. */
    public Action await(Action action) {
        world.runUntil(() -> action.status() != Action.Status.PENDING
                || client().disconnectCause().isPresent());
        if (action.status() == Action.Status.PENDING || action.status() == Action.Status.UNKNOWN) {
            requireConnected();
        }
        return action;
    }

    /**
     * Walks round the walls at its maximum speed, and lets the news spread. The walk ends early if the server moves
     * the player, as at a portal. The test fails if there is no way.
     */
    public void walkTo(Vec3 goal) {
        startWalkingTo(goal);
        while (gameClient.isWalking()) {
            Vec3 before = client().avatar().orElseThrow().position();
            // Patience is measured from the last progress, since a map may take many minutes to cross.
            world.runUntil(() -> !gameClient.isWalking()
                    || client().avatar().orElseThrow().position().distanceTo(before) > 5);
        }
        world.spreadNews();
    }

    /** The same walk, but the call returns at once. */
    public void startWalkingTo(Vec3 goal) {
        requireConnected();
        stop();
        if (!gameClient.head(goal, Terrain.MAX_TILES)) {
            throw new AssertionError(this + " finds no way from " + position() + " to " + goal);
        }
    }

    /**
     * Has a bot's script steer the player from now on, until the test has it walk or stop. The call returns at once. A
     * script that throws fails the test.
     */
    public void play(BotScript script) {
        requireConnected();
        gameClient.play(script, world.botContext);
    }

    /** Ends its walk or its script. */
    public void stop() {
        gameClient.rest();
    }

    /** Logs out, runs while it lingers and until the player is out of the world, and lets the news spread. */
    public void leave() {
        client().close();
        // A game may have it linger for longer than one wait lasts.
        for (int minute = 0; minute < MAX_LINGER_MINUTES; minute++) {
            long endMs = world.nowMs() + 60_000;
            world.runUntil(() -> !exists() || world.nowMs() >= endMs);
        }
        world.runUntil(() -> !exists());
        world.spreadNews();
    }

    /** Breaks its connection for good, as when a tab is closed, and lets the news spread. It may linger in the world. */
    public void disconnect() {
        gameClient.link().cut(Duration.ZERO);
        world.spreadNews();
    }

    /** Breaks its connection for a while, and runs until the client has resumed or has given up. */
    public void interrupt(Duration length) {
        gameClient.interrupt(length);
        world.spreadNews();
    }

    /** Its valuables as the store has them, also when it is offline. */
    public Holdings holdings() {
        return world.lookup.holdings(Owner.character(id()));
    }

    /**
     * Sets the round trip to the server, which is 20 ms at first. Each frame is up to 5 ms early or late besides.
     *
     * @param ping up to 10 s
     */
    public void setPing(Duration ping) {
        if (ping.isNegative() || ping.compareTo(MAX_PING) > 0) {
            throw new IllegalArgumentException("a ping is from 0 to 10 s, and not " + ping);
        }
        gameClient.link().delay((int) ping.toMillis() / 2, 5);
        world.allowFor(ping);
    }

    /** Runs a rule of the test's own for this player, and lets the news spread. */
    public void arrange(Rules.EntityRule<Player> rule) {
        world.arrange(this, (zone, player) -> rule.run(zone, (Player) player));
    }

    /** Another entity as this player's screen has it, if it is in view. */
    public Optional<Replica> sees(TestEntity other) {
        return client().replica(other.id());
    }

    /** Every message of a type that the client has been sent so far, oldest first. A verdict's reply is in its action. */
    public <M extends Message> List<M> received(Class<M> type) {
        return gameClient.received(Prototypes.nameOf(type)).stream()
                .map(payload -> Prototypes.parse(type, payload).orElseThrow())
                .toList();
    }

    /** The world updates it 30 times a second, and moves its avatar. */
    public Client client() {
        return gameClient.client();
    }

    @Override
    public String toString() {
        return name;
    }

    void requireConnected() {
        client().disconnectCause().ifPresent(cause -> {
            throw new AssertionError(this + " is disconnected: " + cause);
        });
    }
}
