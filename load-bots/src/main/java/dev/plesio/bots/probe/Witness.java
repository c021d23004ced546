package dev.plesio.bots.probe;

import dev.plesio.client.Action;
import dev.plesio.client.Client;
import dev.plesio.protocol.probes.v1.Probe;
import org.jspecify.annotations.Nullable;

/** One bot's part in an {@link Inquiry}, for one login. It belongs to that bot's thread. */
public final class Witness {
    private final Inquiry inquiry;
    private final Prober prober;
    private final @Nullable Trader trader;

    Witness(Inquiry inquiry, Prober prober, @Nullable Trader trader) {
        this.inquiry = inquiry;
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

    /** The bot has logged out, and waits no longer. */
    public void leave() {
        prober.leave();
    }

    /** Whether a fault is keeping any bot from its zone. */
    public boolean isOutage(long nowNs) {
        return inquiry.isOutage(nowNs);
    }

    /** Whether a fault is keeping the bot's zone from answering it. */
    public boolean isUnserved() {
        return prober.isUnserved();
    }
}
