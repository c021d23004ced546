package dev.plesio.bots.bot;

import dev.plesio.bots.walk.TimedPath;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Listener;
import dev.plesio.protocol.motion.Track;

/** Moves an honest bot's avatar along its path. It listens to the avatar's motions, and publishes the ground truth. */
interface MovementDriver extends Listener {
    /** Moves on a frame that was due at {@code dueNs}, after the client's update. */
    void step(Client client, Avatar avatar, long dueNs);

    /** The true path of a bot that follows a server-made motion. */
    static TimedPath pathOf(Track track, Client client) {
        long startNs = toNanos(track.motion().timeMs(), client);
        return TimedPath.standing(startNs, track.motion().position())
                .extend(startNs)
                .arriveAt(toNanos(track.stopMs(), client), track.positionAt(track.stopMs()))
                .build();
    }

    private static long toNanos(long worldMs, Client client) {
        return client.frameNanos() + (worldMs - client.worldTimeMs()) * 1_000_000;
    }
}
