package meadow;

import dev.plesio.client.Replica;
import dev.plesio.client.bot.*;
import dev.plesio.protocol.terrain.Vec3;
import java.util.Comparator;

public final class Shearer implements BotScript {
    private long nextShearMs;

    @Override
    public void frame(Bot bot) {
        bot.client().replicas().stream()
                .filter(Shearer::isWoolly)
                .min(Comparator.comparingDouble(sheep -> distance(bot, sheep)))
                .ifPresentOrElse(sheep -> shear(bot, sheep), () -> bot.walkTo(Vec3.of(128, 128)));
    }

    private void shear(Bot bot, Replica sheep) {
        bot.chase(sheep, 1.5);
        long nowMs = bot.client().worldTimeMs();
        if (nowMs >= nextShearMs && distance(bot, sheep) < 2) {
            nextShearMs = nowMs + 1_000;
            Shear shear = Shear.newBuilder().setSheep(sheep.id()).build();
            bot.client().messages().sendAimed(shear, sheep);
        }
    }

    private static boolean isWoolly(Replica other) {
        return other.state().as(Sheep.class).map(sheep -> !sheep.getShorn()).orElse(false);
    }

    private static double distance(Bot bot, Replica other) {
        return bot.avatar().position().distanceTo(other.position());
    }
}
