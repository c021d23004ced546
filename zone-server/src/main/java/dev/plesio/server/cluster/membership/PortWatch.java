package dev.plesio.server.cluster.membership;

import dev.plesio.server.core.reliable.RetryTimer;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.AbstractActorWithTimers;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.Props;
import org.apache.pekko.io.Tcp;
import org.apache.pekko.io.TcpMessage;
import org.apache.pekko.io.TcpSO;

/**
 * Notices within milliseconds that another node's process has ended, at no cost while it runs. It keeps an idle
 * connection to that node's cluster port, which the system closes with the process. It then connects again, and tells
 * its parent of each refusal.
 */
final class PortWatch extends AbstractActorWithTimers {
    private static final long RETRY_MS = 25;

    /** By then a silent node has been removed anyway. */
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    record Refused(long node) implements NoSerializationVerificationNeeded {}

    private enum Signal implements NoSerializationVerificationNeeded {
        CONNECT
    }

    private final long node;
    private final Address address;
    private final RetryTimer retryTimer = new RetryTimer(RETRY_MS);

    private PortWatch(long node, Address address) {
        this.node = node;
        this.address = address;
    }

    static Props props(long node, Address address) {
        return Props.create(PortWatch.class, () -> new PortWatch(node, address));
    }

    @Override
    public void preStart() {
        connect();
    }

    @Override
    public Receive createReceive() {
        return receiveBuilder()
                .matchEquals(Signal.CONNECT, unused -> connect())
                .match(Tcp.Connected.class, unused -> getSender().tell(TcpMessage.register(getSelf()), getSelf()))
                .match(Tcp.ConnectionClosed.class, unused -> {
                    retryTimer.answered();
                    connectWhenDue();
                })
                .match(Tcp.CommandFailed.class, failed -> {
                    if (failed.cause().exists(ConnectException.class::isInstance)) {
                        getContext().getParent().tell(new Refused(node), getSelf());
                    }
                    retryTimer.backOff();
                    connectWhenDue();
                })
                .build();
    }

    private void connectWhenDue() {
        long waitMs = retryTimer.dueMs() - nowMs();
        if (waitMs > 0) {
            getTimers().startSingleTimer(Signal.CONNECT, Signal.CONNECT, Duration.ofMillis(waitMs));
        } else {
            connect();
        }
    }

    /** Connects as Artery does, so that a firewall or a relay treats the two alike. */
    private void connect() {
        retryTimer.start(nowMs());
        String source = getContext()
                .getSystem()
                .settings()
                .config()
                .getString("pekko.remote.artery.advanced.tcp.outbound-client-hostname");
        Tcp.Command connect = TcpMessage.connect(
                InetSocketAddress.createUnresolved(
                        address.getHost().orElseThrow(), address.getPort().orElseThrow()),
                source.isEmpty() ? null : new InetSocketAddress(source, 0),
                List.of(TcpSO.keepAlive(true)),
                CONNECT_TIMEOUT,
                false);
        Tcp.get(getContext().getSystem()).manager().tell(connect, getSelf());
    }

    private static long nowMs() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
