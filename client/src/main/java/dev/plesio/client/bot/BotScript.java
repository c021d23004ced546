package dev.plesio.client.bot;

/**
 * How one bot plays. A game's jar names the class in {@code META-INF/services/dev.plesio.client.bot.BotScript}, and
 * each bot gets an instance of its own. Thousands of bots share a thread, so no method may block.
 */
public interface BotScript {
    /**
     * Called once, when the bot has entered the world. This is the place to set handlers and predictions.
     *
     * @return whether to go on. A script that does not find its game on the server returns false, and the bot only roams.
     */
    default boolean start(Bot bot) {
        return true;
    }

    /** Called on each of the bot's later frames, after it has moved. */
    void frame(Bot bot);

    /** Whether the game may be hiding this bot's player from others just now. If so, it is not counted as missing. */
    default boolean isHidden(Bot bot) {
        return false;
    }
}
