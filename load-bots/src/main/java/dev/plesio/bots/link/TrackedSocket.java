package dev.plesio.bots.link;

import dev.plesio.bots.impact.NodeDependencies;
import dev.plesio.bots.impact.NodeSet;
import dev.plesio.client.Transport;
import dev.plesio.client.net.WebSocket;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Tells a bot's {@link NodeDependencies} which node its WebSocket, and each replacement, is connected to. */
public final class TrackedSocket implements Transport {
    private final WebSocket inner;
    private final List<URI> nodes;
    private final NodeDependencies dependencies;
    private final NodeSet node;
    private final AtomicBoolean open = new AtomicBoolean();

    /** @param nodes the addresses of the nodes, in the order of their numbers */
    public TrackedSocket(WebSocket inner, List<URI> nodes, NodeDependencies dependencies) {
        this.inner = inner;
        this.nodes = nodes;
        this.dependencies = dependencies;
        int index = nodes.indexOf(inner.url());
        this.node = index < 0 ? NodeSet.ANY : NodeSet.of(index + 1);
    }

    @Override
    public void open(Events events) {
        inner.open(new Events() {
            @Override
            public void opened() {
                open.set(true);
                dependencies.socketOpened(node);
                events.opened();
            }

            @Override
            public void received(byte[] frame) {
                events.received(frame);
            }

            @Override
            public void closed(String cause) {
                if (open.getAndSet(false)) {
                    dependencies.socketClosed(node);
                }
                events.closed(cause);
            }
        });
    }

    @Override
    public void send(byte[] frame) {
        inner.send(frame);
    }

    @Override
    public void close() {
        inner.close();
    }

    @Override
    public Optional<Transport> redial() {
        return inner.redial().map(this::track);
    }

    @Override
    public Optional<Transport> relocate(List<URI> suggested) {
        return inner.relocate(suggested).map(this::track);
    }

    @Override
    public int addresses() {
        return inner.addresses();
    }

    private Transport track(Transport next) {
        return new TrackedSocket((WebSocket) next, nodes, dependencies);
    }
}
