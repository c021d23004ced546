package dev.plesio.bots;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.bots.bot.BotTransports;
import dev.plesio.bots.link.DelayedTransport;
import dev.plesio.bots.mock.MockServer;
import dev.plesio.bots.probe.ProbeRun;
import dev.plesio.bots.run.BotScheduler;
import dev.plesio.bots.run.RunContext;
import dev.plesio.client.Transport;
import dev.plesio.protocol.wire.WorldInfo;
import java.time.Duration;
import java.util.SplittableRandom;

/** Real bots and clients against a mock server, on one thread and on a clock of the test's. */
public final class Rig {
    final FakeClock time = new FakeClock();
    final MockServer server;
    final RunContext context;

    private final BotScheduler scheduler;
    private long stalledUntilNs;

    public Rig(WorldInfo world, Plan.Builder plan) {
        this(world, plan.build(), null);
    }

    Rig(WorldInfo world, Plan plan, ProbeRun probeRun) {
        server = new MockServer(world, time);
        context = new RunContext(plan, time::nowNs, probeRun);
        scheduler = new BotScheduler(context);
        time.after(0, this::runFrames);
    }

    /** Logs every bot in, and ends the ramp. */
    public Rig ramp() {
        for (int bot = 0; bot < context.plan.count(); bot++) {
            int index = bot;
            scheduler.launch(
                    index,
                    () -> BotTransports.of(context, index, later(server.connect()), EchoDatagrams::new, time::after));
        }
        run(2);
        context.window.openAt(time.nowNs() + 200_000_000);
        return run(0.2);
    }

    public Rig run(double seconds) {
        time.advance((long) (seconds * 1e9));
        return this;
    }

    /** Keeps the bots' thread from running frames for a while. */
    Rig stall(double seconds) {
        stalledUntilNs = time.nowNs() + (long) (seconds * 1e9);
        return run(seconds);
    }

    public Report report() {
        scheduler.finish();
        return Report.of(context, scheduler.figures());
    }

    /** A figure of the report, such as {@code latency_ms.p99}. */
    double figure(String key) {
        JsonNode figure = report().json().at("/" + key.replace('.', '/'));
        if (!figure.isNumber()) {
            throw new AssertionError(key + " is not a number in " + report().json());
        }
        return figure.asDouble();
    }

    /** As on a socket, nothing is answered from inside the call that sends it. */
    private Transport later(Transport link) {
        return new DelayedTransport(
                link, Duration.ZERO, Duration.ZERO, new SplittableRandom(0), time::nowNs, time::after);
    }

    private void runFrames() {
        long nextNs = time.nowNs() < stalledUntilNs ? stalledUntilNs : scheduler.runDue();
        time.after(nextNs - time.nowNs(), this::runFrames);
    }
}
