package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;

/**
 * An entity type. It sets how entities of this kind move, and registers their rules.
 *
 * @param <E> {@link Player} or {@link Npc}
 */
public interface Kind<E extends Subject> {
    /** Handles an event for an entity. */
    @FunctionalInterface
    interface Handler<E, T> {
        void handle(Zone zone, E entity, T event);
    }

    /** Handles a question for an entity, and returns the reply. */
    @FunctionalInterface
    interface Responder<E, M> {
        Message reply(Zone zone, E entity, M question);
    }

    /** Decides a request for an entity. */
    @FunctionalInterface
    interface RequestRule<E, M> {
        Verdict judge(Zone zone, E entity, M request);
    }

    /** Handles the reply to an entity's question. */
    @FunctionalInterface
    interface ReplyHandler<E, Q, R> {
        void handle(Zone zone, E entity, Q question, R reply);
    }

    /** Sets the speed limit. The default is {@code world.max-speed}. */
    Kind<E> maxSpeed(double metresPerSecond);

    /**
     * Sets the dead reckoning model, which decides what a player's motions contain. {@link Model#FPW}, with position
     * and velocity, is enough for walking. The default is {@code reckoning.model}.
     */
    Kind<E> model(Model model);

    /**
     * Sets the dead reckoning threshold: a new motion is sent when the extrapolated position is this far from the real
     * one. A large threshold saves bandwidth, and a small one is more accurate. Keep it below half the movement
     * tolerance ({@code verify.allowance} at full speed), or each update takes two motions.
     */
    Kind<E> threshold(double metres);

    /**
     * Also sends a player's motion when the extrapolated orientation is off by this angle. Three degrees is typical.
     */
    Kind<E> turnThreshold(double degrees);

    /**
     * Gives each NPC of this kind a box that blocks movement, sight and paths for as long as the NPC exists. The box is
     * centred on its position, and rises from there. On a tile map it blocks at any height, as the map's walls do.
     *
     * <p>No two boxes overlap: see {@link Zone#spawn} and {@link Transaction#spawn}. Whoever stands where one appears
     * can walk out of it. A solid entity never moves or hides, and may change only to a kind with the same box. The
     * rule that spawns it may {@linkplain Npc#face turn} it by quarter turns.
     *
     * @param widthM along x, unless it is turned. Each side is from 0.01 to 16 m.
     * @param depthM along y
     */
    Kind<E> solid(double widthM, double depthM, double heightM);

    /**
     * Makes a {@linkplain #solid solid} kind a door, which lets everything pass while a field of its state is true. It
     * keeps its spot meanwhile.
     *
     * @param field the name of a {@code bool} field, as the {@code .proto} file has it
     */
    Kind<E> openWhen(String field);

    /**
     * Runs a rule once per period, and at most once per tick. The entities of a kind are staggered across the period.
     * Missed periods are skipped.
     */
    Kind<E> every(Duration period, Rules.EntityRule<E> rule);

    /** Handles messages and timers of this type. Each type can have one rule. */
    <M extends Message> Kind<E> on(Class<M> type, Handler<E, M> rule);

    /** Handles {@linkplain Context#ask questions} of this type. The rule's result is the reply. */
    <M extends Message> Kind<E> onQuestion(Class<M> type, Responder<E, M> rule);

    /**
     * Like {@link #onQuestion}, but the rule gives a verdict: it accepts, with or without a reply, refuses, or accepts
     * {@linkplain Verdict#ifCommitted if a transaction commits}. It cannot defer or rewrite. After {@link Verdict#ask}
     * that is the action's verdict. After {@link Context#ask} a refusal is an answer whose outcome is {@code REFUSED}.
     */
    <M extends Message> Kind<E> onRequest(Class<M> type, RequestRule<E, M> rule);

    /**
     * Handles the result of each question, call or transaction that the entity started with a message of this type. It
     * runs once for each. A type can have several such rules, which run as one, in the order of their registration.
     */
    <Q extends Message> Kind<E> onAnswer(Class<Q> question, Handler<E, Answer<Q>> rule);

    /** Like {@link #onAnswer}, but runs only for answers that have a reply of this type. */
    default <Q extends Message, R extends Message> Kind<E> onReply(
            Class<Q> question, Class<R> reply, ReplyHandler<E, Q, R> rule) {
        return onAnswer(
                question,
                (zone, entity, answer) ->
                        answer.reply(reply).ifPresent(given -> rule.handle(zone, entity, answer.question(), given)));
    }

    /** Like {@link #onAnswer}, but runs only for a {@linkplain Context#read read} that has succeeded, with its page. */
    default <Q extends Message, R extends Message> Kind<E> onPage(
            Class<Q> question, Class<R> rows, ReplyHandler<E, Q, Page<R>> rule) {
        return onAnswer(
                question,
                (zone, entity, answer) ->
                        answer.page(rows).ifPresent(page -> rule.handle(zone, entity, answer.question(), page)));
    }

    /**
     * Runs when the entity enters a place with this name or class, in any letter case. Logging in inside the place
     * counts as entering. Arriving by teleport does not, so two portals can lead to each other.
     *
     * <p>The server extrapolates a player from its last move. A player who stops just outside a place may therefore
     * still enter it, by the distance covered while the stop was in transit.
     */
    Kind<E> onEnter(String place, Handler<E, Place> rule);

    /**
     * Runs when the entity walks, is pushed or is teleported out of a place with this name or class. Logging out does
     * not count.
     */
    Kind<E> onExit(String place, Handler<E, Place> rule);

    /**
     * Runs once each time another entity comes within a radius. The test sweeps this entity's whole path since the last
     * tick, so a fast projectile cannot tunnel through a target. A kind can have one such rule.
     */
    Kind<E> onTouch(double radiusM, Handler<E, Entity> rule);

    /** Runs when an NPC's {@link Npc#walkTo} or {@link Npc#flyTo} ends at its goal or at a wall. */
    Kind<E> onArrive(Rules.EntityRule<E> rule);

    /**
     * Sets the distance at which players see entities of this kind, from 1 m to eight zones. The default is {@code
     * view.radius}. A larger one sends no other kind any further, and does not change the {@linkplain Rules#queryRange
     * query range}.
     */
    Kind<E> viewRadius(double metres);

    /**
     * Declares a seat, which one entity at a time can {@linkplain Subject#ride ride} in. A kind can have 64.
     *
     * @param name 1 to 32 characters
     * @param offset from the entity's position, up to 32 m. It turns with the entity: x points ahead, and z up.
     */
    Kind<E> seat(String name, Vec3 offset);

    /** Runs when a ride has begun, for the rider and for the carrier, each by the rule of its own kind. */
    Kind<E> onMount(Handler<E, Ride> rule);

    /** Runs when a ride has ended, whatever the cause, for each of the two that is still in the world. */
    Kind<E> onDismount(Handler<E, Ride> rule);

    /** Runs when the entity does not get the seat that it has asked for, with a reason such as {@code the seat is taken}. */
    Kind<E> onMountRefused(Handler<E, String> rule);

    /** Runs when a player in a 3D level lands from higher than a step. A jump on level ground counts. */
    Kind<E> onLand(Handler<E, Landing> rule);
}
