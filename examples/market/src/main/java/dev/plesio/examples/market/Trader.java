package dev.plesio.examples.market;

import dev.plesio.client.Action;
import dev.plesio.client.bot.Bot;
import dev.plesio.client.bot.BotScript;
import dev.plesio.examples.market.v1.Trade;
import java.util.List;
import java.util.Locale;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A bot that trades with a random other bot as soon as its last trade has a verdict. Its amounts are large enough that
 * some trades are refused.
 */
public final class Trader implements BotScript {
    private static final int MAX_AMOUNT = Market.STARTING_AMOUNT / 4;

    private @Nullable Action pending;

    @Override
    public boolean start(Bot bot) {
        return bot.client().messages().has(Trade.class);
    }

    @Override
    public void frame(Bot bot) {
        if (pending != null && pending.status() != Action.Status.PENDING) {
            bot.count("trades_" + pending.status().name().toLowerCase(Locale.ROOT), 1);
            pending = null;
        }
        List<Long> others = bot.others();
        if (pending == null && !others.isEmpty()) {
            RandomGenerator random = bot.random();
            pending = bot.client()
                    .messages()
                    .send(Trade.newBuilder()
                            .setSeller(others.get(random.nextInt(others.size())))
                            .setGrain(random.nextInt(1, MAX_AMOUNT))
                            .setGold(random.nextInt(1, MAX_AMOUNT))
                            .build());
        }
    }
}
