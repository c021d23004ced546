package dev.plesio.bots.bench.load;

import dev.plesio.protocol.terrain.Vec3;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** One player of a load: its walker, and its current connection. */
final class PlayerSlot {
    final Walker walker;
    private final LoadGenerator generator;

    ProtocolDriver.@Nullable LoadPlayer loadPlayer;
    long retryNs;

    /** The end of the current leg. */
    long turnNs;

    private boolean gone;

    PlayerSlot(Walker walker, LoadGenerator generator) {
        this.walker = walker;
        this.generator = generator;
    }

    MinimalWebSocket connect(URI url, MinimalWebSocket.Reader reader) {
        return generator.sockets.open(url, walker.number, reader, this::closed);
    }

    void entered() {
        walker.enter(System.nanoTime());
        generator.entered(this);
    }

    void corrected(Vec3 position) {
        walker.correctTo(position);
        generator.corrected();
    }

    /** A failed login is retried, but a dropped player does not return. */
    void closed() {
        loadPlayer = null;
        if (!walker.hasEntered()) {
            generator.refused(this);
        } else if (!gone) {
            gone = true;
            generator.dropped();
        }
    }
}
