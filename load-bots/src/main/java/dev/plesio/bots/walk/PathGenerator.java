package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Vec3;

/** Generates one bot's path. It runs on that bot's thread. */
public interface PathGenerator {
    /** Where the bot asks to start. Called once. */
    Vec3 start();

    /** Adds at least one leg. The path may end anywhere so far: a server can ignore the start, or correct the bot. */
    void extend(TimedPath.Builder walk);
}
