package dev.plesio.bots.probe;

import dev.plesio.client.Action;
import dev.plesio.client.Client;
import dev.plesio.protocol.probes.v1.Probe;
import java.util.ArrayDeque;

/**
 * Asks a bot's zone for a verdict every 100 ms. A wait ends when the zone has accepted that probe or a later one: one
 * that is refused, or whose verdict is lost, shows nothing about the zone.
 */
final class Prober {
    private static final long PERIOD_NS = 100_000_000;

    /** Past this many without a verdict, it asks once a second. More would be refused as a flood once the zone is back. */
    private static final int MANY_PENDING = 100;

    private static final long SLOW_PERIOD_NS = 1_000_000_000;

    /** Leaves room among the commands that a client keeps for a resume. */
    private static final int MAX_PENDING = 500;

    private record Ask(Action action, long timeNs) {}

    private final int bot;
    private final ProbeRun probeRun;
    private final ArrayDeque<Ask> pending = new ArrayDeque<>();
    private long sinceNs = ProbeRun.NOT_WAITING;
    private long askedNs = Long.MIN_VALUE;
    private long frameNs;

    Prober(int bot, ProbeRun probeRun) {
        this.bot = bot;
        this.probeRun = probeRun;
    }

    void frame(Client client, long dueNs) {
        long nowNs = client.frameNanos();
        frameNs = nowNs;
        takeVerdicts(nowNs);
        boolean isBrisk = pending.size() < MANY_PENDING && !probeRun.isGathering();
        if (dueNs >= askedNs + (isBrisk ? PERIOD_NS : SLOW_PERIOD_NS)) {
            askedNs = dueNs;
            sinceNs = Math.min(sinceNs, nowNs);
            if (pending.size() < MAX_PENDING) {
                pending.add(new Ask(client.messages().send(Probe.getDefaultInstance()), nowNs));
            }
        }
        probeRun.waits(bot, sinceNs);
    }

    void leave() {
        probeRun.waited(sinceNs, frameNs);
        probeRun.waits(bot, ProbeRun.NOT_WAITING);
    }

    private void takeVerdicts(long nowNs) {
        long answeredNs = Long.MIN_VALUE;
        for (Ask ask : pending) {
            if (ask.action.status() == Action.Status.ACCEPTED) {
                answeredNs = ask.timeNs;
            }
        }
        long lastNs = answeredNs;
        pending.removeIf(ask -> ask.timeNs <= lastNs || ask.action.status() != Action.Status.PENDING);
        if (answeredNs != Long.MIN_VALUE) {
            probeRun.waited(sinceNs, nowNs);
            sinceNs = pending.isEmpty() ? ProbeRun.NOT_WAITING : pending.getFirst().timeNs;
        }
    }
}
