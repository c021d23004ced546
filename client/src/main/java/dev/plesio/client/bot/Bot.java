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
 * A bot, as its script has it. It roams until it is given an order, and keeps to an order until the next one or until
 * it changes worlds. Repeating an order on every frame costs nothing. A run that lays down the bots' paths itself, by a
 * trace or by a behaviour other than wander, ignores orders.
 */
public interface Bot {
    Client client();

    /** To be read. Move it only by orders, since those make the true path that the run's figures are held against. */
    Avatar avatar();

    /** What its character holds. Nothing, until the server has said. */
    default Holdings holdings() {
        return client().holdings();
    }

    /**
     * The character ids of the run's other honest bots that have entered the world so far, near or far. One that has since
     * been lost stays on the list. The call and {@code get} are cheap however many there are.
     */
    List<Long> others();

    /**
     * Adds an amount, which may be negative, to one of the game's own counters. The report gives each one's sum over all
     * bots and the whole run.
     *
     * @throws IllegalArgumentException if the name is not 1 to 64 of a-z, 0-9 and _, or there are over 64 counters
     */
    void count(String counter, long amount);

    /** This bot's own, fixed by the run's seed. */
    RandomGenerator random();

    /** The nearest entity in view of the kind that has this state. */
    Optional<Replica> nearest(Class<? extends Message> kind);

    /** Walks round the walls to a place, and stands there. While it finds no way, it roams. */
    void walkTo(Vec3 goal);

    /** Keeps walking up to an entity, and stands while it is this near. Once that has left the view, it roams. */
    void chase(Replica target, double withinM);

    void stand();

    /** Goes back to the run's behaviour. */
    void roam();
}
