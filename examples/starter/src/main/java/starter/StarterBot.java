package starter;

import dev.plesio.client.bot.Bot;
import dev.plesio.client.bot.BotScript;

/** How the bots of {@code plesio demo}, {@code bots} and {@code chaos} play: they roam, and wave now and then. */
public final class StarterBot implements BotScript {
    private long nextWaveMs;

    @Override
    public void frame(Bot bot) {
        long nowMs = bot.client().worldTimeMs();
        if (nowMs >= nextWaveMs) {
            nextWaveMs = nowMs + bot.random().nextLong(2_000, 5_000);
            bot.client().messages().send(Wave.getDefaultInstance());
        }
    }
}
