package dev.plesio.client.bot;

import com.google.protobuf.Message;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Replica;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * A bot, as its script sees it. It roams until it is given an order ({@link #walkTo}, {@link #chase} or
 * {@link #stand}), and follows that until the next order or a change of world. Repeating an order on every frame costs
 * nothing. Orders are ignored in a run that sets the bots' paths itself, by a trace or by a behaviour other than wander.
 *
 * <p>A bot that drives a mount steers it by the same orders. As a passenger, it waits with them until it gets off.
 */
public interface Bot {
    Client client();

    /**
     * The avatar, for reading only. Move it by orders, which also record the true path that the run measures against.
     */
    Avatar avatar();

    /** The character's inventory. Empty until the server has sent it. */
    default Holdings holdings() {
        return client().holdings();
    }

    /**
     * The character ids of the run's other honest bots that have entered the world so far, at any distance. A bot that
     * has since disconnected stays on the list. This call and {@code get} are cheap however many there are.
     */
    List<Long> others();

    /**
     * Adds an amount, which may be negative, to one of the game's own counters. The report gives each counter's sum
     * over all bots and the whole run.
     *
     * @throws IllegalArgumentException if the name is not 1 to 64 of a-z, 0-9 and _, or there are over 64 counters
     */
    void count(String counter, long amount);

    /** This bot's own generator, seeded from the run's seed. */
    RandomGenerator random();

    /** The nearest entity in view whose state has this type. */
    Optional<Replica> nearest(Class<? extends Message> kind);

    /** Walks to a goal, round any walls, and stands there. While no path is found, it roams. */
    void walkTo(Vec3 goal);

    /**
     * Follows an entity, and stands while it is within this distance. Once the entity leaves the view, the bot roams.
     */
    void chase(Replica target, double withinM);

    void stand();

    /** Goes back to the run's behaviour. */
    void roam();
}
