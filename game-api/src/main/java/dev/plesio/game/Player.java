package dev.plesio.game;

import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;

/** The player that a rule runs for. In the rule for an action, its position is where it was when it acted. */
public non-sealed interface Player extends Subject, Holder {
    /** The name of its character. Only its id is unique. */
    String name();

    /** Its valuables. Another transaction may be under way, so only a transaction's outcome proves what it held. */
    Holdings holdings();

    /** Where on the main map this character would start if it had no save. */
    Vec3 spawnPoint();

    /**
     * Puts the player into another world, standing.
     *
     * @throws IllegalArgumentException if that map has a wall there, or ends before
     */
    void teleport(World world, Vec3 position);

    /**
     * Gives the verdict that was {@linkplain Verdict#defer deferred}. Call it in the rule for an answer or a timer that
     * the action's rule asked for or set, itself or through others.
     *
     * @return false if no action is waiting for this rule, as after its time limit
     */
    boolean decide(Verdict verdict);

    /** The remote list. The player's client is told where each of these is, and their public state. */
    List<Long> following();

    /** Adds to the remote list, which holds at most 256. */
    void follow(long player);

    void unfollow(long player);

    /** The global list. */
    List<String> channels();

    /** Adds to the global list, which holds at most 32 names of 1 to 64 characters. */
    void join(String channel);

    void leave(String channel);
}
