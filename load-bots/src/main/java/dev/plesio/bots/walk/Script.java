package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Vec3;

/** Decides where one bot goes. It belongs to that bot's thread. */
public interface Script {
    /** Where the bot asks to start. Called once. */
    Vec3 start();

    /** Adds at least one leg. The walk may end anywhere: a server can ignore the start, or pull the bot back. */
    void extend(Walk.Builder walk);
}
