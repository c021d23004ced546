package dev.plesio.bots;

/**
 * One login of a bot.
 *
 * @param number how many it has had before
 */
record Visit(int bot, int number) {
    boolean isFirst() {
        return number == 0;
    }
}
