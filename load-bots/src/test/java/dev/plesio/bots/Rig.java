package dev.plesio.bots;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.bots.link.Delay;
import dev.plesio.bots.probe.Inquiry;
import dev.plesio.client.Transport;
import dev.plesio.protocol.wire.WorldInfo;
import java.time.Duration;
import java.util.SplittableRandom;

/** Real bots and clients against a mock server, on one thread and on a clock of the test's. */
final class Rig {
    final Timeline time = new Timeline();
    final MockServer server;
    final Swarm swarm;

    private final Crew crew;
    private long stalledUntilNs;

    Rig(WorldInfo world, Plan.Builder plan) {
        this(world, plan.build(), null);
    }

    Rig(WorldInfo world, Plan plan, Inquiry inquiry) {
        server = new MockServer(world, time);
        swarm = new Swarm(plan, time::nowNs, inquiry);
        crew = new Crew(swarm);
        time.after(0, this::runFrames);
    }

    /** Logs every bot in, and ends the ramp. */
    Rig ramp() {
        for (int bot = 0; bot < swarm.plan.count(); bot++) {
            int index = bot;
            crew.launch(index, () -> Links.of(swarm, index, later(server.connect()), Echo::new, time::after));
        }
        run(2);
        swarm.window.openAt(time.nowNs() + 200_000_000);
        return run(0.2);
    }

    Rig run(double seconds) {
        time.advance((long) (seconds * 1e9));
        return this;
    }

    /** Keeps the bots' thread from running frames for a while. */
    Rig stall(double seconds) {
        stalledUntilNs = time.nowNs() + (long) (seconds * 1e9);
        return run(seconds);
    }

    Report report() {
        crew.finish();
        return Report.of(swarm, crew.figures());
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
        return new Delay(link, Duration.ZERO, Duration.ZERO, new SplittableRandom(0), time::nowNs, time::after);
    }

    private void runFrames() {
        long nextNs = time.nowNs() < stalledUntilNs ? stalledUntilNs : crew.runDue();
        time.after(nextNs - time.nowNs(), this::runFrames);
    }
}
