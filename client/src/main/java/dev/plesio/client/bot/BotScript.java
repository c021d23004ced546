package dev.plesio.client.bot;

import dev.plesio.client.Client;
import java.util.random.RandomGenerator;

/**
 * What one bot does besides walking. A game's jar names the class in
 * {@code META-INF/services/dev.plesio.client.bot.BotScript}, and each bot gets an instance of its own. Thousands of
 * bots share a thread, so no method may block.
 */
public interface BotScript {
    /**
     * Called once, when the bot has entered the world. This is the place to set handlers and predictions.
     *
     * @param random this bot's own, fixed by the run's seed
     * @return whether to go on. A script that does not find its game on the server returns false, and the bot only walks.
     */
    boolean start(Client client, RandomGenerator random);

    /** Called on each of the bot's frames, after it has moved. */
    void frame(Client client);
}
