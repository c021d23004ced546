package dev.plesio.server.cluster.clock;

import dev.plesio.protocol.clock.ClockEstimator;
import dev.plesio.server.cluster.Timers;
import dev.plesio.server.cluster.membership.Members;
import dev.plesio.server.cluster.transport.NodeLinks;
import dev.plesio.server.cluster.transport.NodeMessage.Ping;
import dev.plesio.server.cluster.transport.NodeMessage.Pong;
import java.time.Duration;

/**
 * Keeps this node's {@link WorldClock} in sync with that of the cluster's oldest node, by timing pings as a client
 * does. When the oldest node leaves, the next oldest carries on from its own estimate. Thread-safe.
 */
public final class ClusterClockSync {
    private static final Duration INTERVAL = Duration.ofMillis(250);

    /** A node that has just started is slow, so its first samples are poor. After this many intervals it needs fewer. */
    private static final int EARLY_INTERVALS = 120;

    private static final int LATER_ONE_IN = 4;

    private static final int SAMPLES_TO_SYNC = 8;

    private final WorldClock clock;
    private final Members members;
    private final NodeLinks links;
    private final ClockEstimator estimator = new ClockEstimator();
    private int samples;
    private long intervals;
    private volatile boolean synced;

    /** Starts at once, so create it when this node is up. */
    public ClusterClockSync(WorldClock clock, Members members, NodeLinks links, Timers timers) {
        this.clock = clock;
        this.members = members;
        this.links = links;
        links.on(Ping.class, this::onPing);
        links.on(Pong.class, this::onPong);
        timers.every(INTERVAL, () -> {
            if (!synced || ++intervals < EARLY_INTERVALS || intervals % LATER_ONE_IN == 0) {
                pingOldest();
            }
        });
    }

    /** Whether the clock has been set. It is kept in sync from then on. */
    public boolean isSynced() {
        return synced;
    }

    private void pingOldest() {
        if (members.isUp()) {
            members.older().stream()
                    .findFirst()
                    .ifPresentOrElse(
                            oldest -> links.send(oldest, new Ping(members.selfUid(), clock.localMs())),
                            () -> synced = true);
        }
    }

    private void onPing(Ping ping) {
        if (synced) {
            links.send(ping.node(), new Pong(members.selfUid(), ping.sentMs(), clock.getAsLong()));
        }
    }

    private void onPong(Pong pong) {
        if (members.older().indexOf(pong.node()) != 0) {
            return;
        }
        long localMs = clock.localMs();
        estimator.sample(pong.sentMs(), pong.worldMs(), localMs);
        if (!synced) {
            if (++samples < SAMPLES_TO_SYNC) {
                pingOldest();
                return;
            }
            estimator.adopt();
        }
        clock.setOffset(estimator.offsetAt(localMs));
        synced = true;
    }
}
