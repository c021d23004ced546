package dev.plesio.bots.probe;

import dev.plesio.client.Action;
import dev.plesio.client.Client;
import dev.plesio.protocol.probes.v1.Probe;
import java.util.ArrayDeque;

/**
 * Measures outages by sending a bot's zone a probe every 100 ms. A wait ends when the zone accepts that probe or a
 * later one. A probe that is refused, or whose verdict is lost, proves nothing about the zone.
 */
final class OutageProber {
    private static final long PERIOD_NS = 100_000_000;

    /**
     * With this many unanswered, it probes only once a second. More would be refused as a flood when the zone is back.
     */
    private static final int MANY_PENDING = 100;

    private static final long SLOW_PERIOD_NS = 1_000_000_000;

    /** Leaves room among the commands that a client keeps for a resume. */
    private static final int MAX_PENDING = 500;

    private record SentProbe(Action action, long timeNs) {}

    private final int bot;
    private final ProbeRun probeRun;
    private final ArrayDeque<SentProbe> pending = new ArrayDeque<>();
    private long sinceNs = ProbeRun.NOT_WAITING;
    private long sentNs = Long.MIN_VALUE;
    private long frameNs;

    OutageProber(int bot, ProbeRun probeRun) {
        this.bot = bot;
        this.probeRun = probeRun;
    }

    void frame(Client client, long dueNs) {
        long nowNs = client.frameNanos();
        frameNs = nowNs;
        takeVerdicts(nowNs);
        boolean fullRate = pending.size() < MANY_PENDING && !probeRun.isRamping();
        if (dueNs >= sentNs + (fullRate ? PERIOD_NS : SLOW_PERIOD_NS)) {
            sentNs = dueNs;
            sinceNs = Math.min(sinceNs, nowNs);
            if (pending.size() < MAX_PENDING) {
                pending.add(new SentProbe(client.messages().send(Probe.getDefaultInstance()), nowNs));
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
        for (SentProbe sent : pending) {
            if (sent.action.status() == Action.Status.ACCEPTED) {
                answeredNs = sent.timeNs;
            }
        }
        long lastNs = answeredNs;
        pending.removeIf(sent -> sent.timeNs <= lastNs || sent.action.status() != Action.Status.PENDING);
        if (answeredNs != Long.MIN_VALUE) {
            probeRun.waited(sinceNs, nowNs);
            sinceNs = pending.isEmpty() ? ProbeRun.NOT_WAITING : pending.getFirst().timeNs;
        }
    }
}
