package dev.plesio.bots.probe;

import dev.plesio.client.Action;
import dev.plesio.client.Client;
import dev.plesio.protocol.probes.v1.Probe;
import org.jspecify.annotations.Nullable;

/** One bot's part in a {@link ProbeRun}, for one login. It runs on that bot's thread. */
public final class BotProbe {
    private final OutageProber prober;
    private final @Nullable Trader trader;

    BotProbe(OutageProber prober, @Nullable Trader trader) {
        this.prober = prober;
        this.trader = trader;
    }

    /** Whether an action is one of the probes, and so not the game's. */
    public static boolean sends(Action action) {
        return action.message()
                .getDescriptorForType()
                .getFile()
                .equals(Probe.getDescriptor().getFile());
    }

    /** Call it on each frame in the world, after the client's update. */
    public void frame(Client client, long dueNs) {
        prober.frame(client, dueNs);
        if (trader != null) {
            trader.frame(client);
        }
    }

    /** False while a logout would leave the outcome of a transfer unknown. */
    public boolean mayLeave() {
        return trader == null || trader.isIdle();
    }

    /** Called when the bot has logged out, which ends its wait. */
    public void leave() {
        prober.leave();
    }
}
