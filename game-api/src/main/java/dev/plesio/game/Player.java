package dev.plesio.game;

import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;

/** The player that a rule runs for. In an action's rule, {@link #position} is where the player was when it acted. */
public non-sealed interface Player extends Subject, Holder {
    /** The character's name. Names are not unique across accounts, so identify a player by its {@link #id}. */
    String name();

    /**
     * The character's inventory. Use it for display and early checks only. Another transaction may be in flight, so
     * only a transaction's outcome proves that the player could pay.
     */
    Holdings holdings();

    /**
     * Shows a lasting NPC's inventory to the player's client, and every change of it. A player has one open at a time.
     * It closes when the NPC leaves the world or is further away than the view radius, and when the player logs out.
     *
     * @throws IllegalArgumentException if the entity cannot hold anything, or is a player
     */
    void openHoldings(Entity npc);

    /** Returns false if nothing has been opened since the last call. */
    boolean closeHoldings();

    /** The position on the main map where this character would start if it had no save. */
    Vec3 spawnPoint();

    /**
     * Moves the player to another world, where it stands still.
     *
     * @throws IllegalArgumentException if the position is in a wall or outside that map
     */
    void teleport(World world, Vec3 position);

    /**
     * Gives the verdict for a {@linkplain Verdict#defer deferred} action. Call it from the rule for an answer or a
     * timer that the action's rule started, directly or through a chain of such rules. If a rule in that chain throws,
     * the action is refused at once.
     *
     * @return false if no action is waiting for this rule, for example because its time limit has passed
     */
    boolean decide(Verdict verdict);

    /**
     * The ids on the player's remote list (its presence subscriptions). Its client receives the online status, position
     * and public state of each, about once a second while they change.
     */
    List<Long> following();

    /** Adds a player to the remote list, which holds at most 256. Following is one-way, and is not saved. */
    void follow(long player);

    void unfollow(long player);

    /** The player's global list (its channel subscriptions). */
    List<String> channels();

    /** Subscribes to a channel, whose name has 1 to 64 characters. A player can be in 32. This is not saved. */
    void join(String channel);

    void leave(String channel);

    /**
     * Like {@link #ride}, and the player's client then moves the carrier as it moved the avatar: with prediction, and
     * verified at the carrier's {@link #maxSpeed}. A teleport or a push of either moves both. While the carrier itself
     * rides, as a horse on a ferry, its driver is a passenger.
     *
     * @throws IllegalArgumentException if the carrier is a player, or its kind has no such seat
     */
    void drive(Entity carrier, String seat);

    /**
     * Sets whether the player may be in the air of a 3D level without falling. Walls and speed limits still hold. If
     * that is withdrawn, its client has {@code verify.max-age} to hear of it from the game. This is not saved.
     */
    void allowFlying(boolean allowed);

    /** The same, but only inside the places that have the name or class {@value Place#WATER}. */
    void allowSwimming(boolean allowed);
}
