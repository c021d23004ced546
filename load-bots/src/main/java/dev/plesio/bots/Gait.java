package dev.plesio.bots;

import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Listener;

/** How an honest bot gets its avatar along its way. It hears of that avatar's motions, and publishes the bot's truth. */
interface Gait extends Listener {
    /** Moves on a frame that was due at {@code dueNs}, after the client's update. */
    void step(Client client, Avatar avatar, long dueNs);
}
