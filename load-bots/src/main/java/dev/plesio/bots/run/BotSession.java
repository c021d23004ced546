package dev.plesio.bots.run;

/**
 * One login of a bot.
 *
 * @param number how many logins the bot has had before
 */
public record BotSession(int bot, int number) {
    public boolean isFirst() {
        return number == 0;
    }
}
