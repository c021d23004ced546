package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.motion.Model;
import java.time.Duration;

/**
 * A kind of entity: how it moves, and the rules that run for each entity of the kind.
 *
 * @param <E> {@link Player} or {@link Npc}
 */
public interface Kind<E extends Subject> {
    /** Runs for an entity, with what has happened to it. */
    @FunctionalInterface
    interface Handler<E, T> {
        void handle(Zone zone, E entity, T event);
    }

    /** Runs for an entity, with a question, and returns the reply. */
    @FunctionalInterface
    interface Responder<E, M> {
        Message reply(Zone zone, E entity, M question);
    }

    /** In metres a second. The default is {@code world.max-speed}. */
    Kind<E> maxSpeed(double metresPerSecond);

    /** What a player's motions hold: a walker needs only {@link Model#FPW}. The default is {@code reckoning.model}. */
    Kind<E> model(Model model);

    /**
     * A motion is sent when the ghost is this far off. A large threshold saves bandwidth, and a small one shows the
     * truth. Keep it below half the verifier's allowance: beyond that, each correction of the ghost takes two motions.
     */
    Kind<E> threshold(double metres);

    /** A player's motion is also sent when the ghost's orientation is this far off. Three degrees is usual. */
    Kind<E> turnThreshold(double degrees);

    /** Runs once in each period, and at most once a tick. The entities of a kind are spread over the period. */
    Kind<E> every(Duration period, Rules.EntityRule<E> rule);

    /** Runs for a message of this type: one that was sent to the entity, or its own timer. A type has one rule. */
    <M extends Message> Kind<E> on(Class<M> type, Handler<E, M> rule);

    /** The same, for a message that is asked, and has a reply. */
    <M extends Message> Kind<E> onQuestion(Class<M> type, Responder<E, M> rule);

    /** Runs exactly once for each question of this type that the entity has asked, and for each call. */
    <Q extends Message> Kind<E> onAnswer(Class<Q> question, Handler<E, Answer<Q>> rule);

    /** Runs when the entity comes into a place with this name or class, in any letter case. Arriving by teleport does not count. */
    Kind<E> onEnter(String place, Handler<E, Place> rule);

    /** Runs when it has walked, been pushed or teleported out of such a place. */
    Kind<E> onExit(String place, Handler<E, Place> rule);

    /**
     * Runs when another entity comes within a radius, once for each meeting. The whole way that this entity went since
     * the last tick counts, so a fast projectile misses nothing. A kind has one such rule.
     */
    Kind<E> onTouch(double radiusM, Handler<E, Entity> rule);

    /** Runs when an NPC's walk or flight ends by itself: at its goal, or at a wall. */
    Kind<E> onArrive(Rules.EntityRule<E> rule);
}
