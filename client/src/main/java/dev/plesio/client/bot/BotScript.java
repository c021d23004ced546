package dev.plesio.client.bot;

import com.google.protobuf.Message;
import java.util.Optional;

/**
 * How one bot plays. A game's jar names the class in {@code META-INF/services/dev.plesio.client.bot.BotScript}, and
 * each bot gets an instance of its own. Thousands of bots share a thread, so no method may block.
 */
public interface BotScript {
    /**
     * What the bot gives the game's login rule. Called first, and once.
     *
     * @param account the guest's name or the token's subject, which is the same on every run
     */
    default Optional<Message> loginPayload(String account) {
        return Optional.empty();
    }

    /**
     * Called once, when the bot has entered the world. This is the place to set handlers and predictions.
     *
     * @return whether to keep running the script. Return false if the server runs another game; the bot then only
     *     roams.
     */
    default boolean start(Bot bot) {
        return true;
    }

    /** Called on each later frame, after the bot has moved. It is also called while the client is interrupted. */
    void frame(Bot bot);

    /** Whether the game may currently be hiding this bot from other players. If so, it is not counted as missing. */
    default boolean isHidden(Bot bot) {
        return false;
    }
}
