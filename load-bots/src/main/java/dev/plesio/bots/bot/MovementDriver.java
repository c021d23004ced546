package dev.plesio.bots.bot;

import dev.plesio.bots.walk.Walk;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Listener;
import dev.plesio.protocol.motion.Track;

/** How an honest bot gets its avatar along its way. It hears of that avatar's motions, and publishes the bot's truth. */
interface MovementDriver extends Listener {
    /** Moves on a frame that was due at {@code dueNs}, after the client's update. */
    void step(Client client, Avatar avatar, long dueNs);

    /** The true path of a bot that follows a motion of the server's. */
    static Walk pathOf(Track track, Client client) {
        long startNs = toNanos(track.motion().timeMs(), client);
        return Walk.standing(startNs, track.motion().position())
                .extend(startNs)
                .arriveAt(toNanos(track.stopMs(), client), track.positionAt(track.stopMs()))
                .build();
    }

    private static long toNanos(long worldMs, Client client) {
        return client.frameNanos() + (worldMs - client.worldTimeMs()) * 1_000_000;
    }
}
