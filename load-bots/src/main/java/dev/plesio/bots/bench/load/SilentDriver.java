package dev.plesio.bots.bench.load;

import java.net.URI;
import java.nio.ByteBuffer;

/** Players that open a socket and then only count the bytes that arrive. */
public final class SilentDriver extends ProtocolDriver {
    private final URI url;

    public SilentDriver(URI url) {
        this.url = url;
    }

    @Override
    LoadPlayer bot(PlayerSlot slot) {
        slot.connect(url, new MinimalWebSocket.Reader() {
            @Override
            public void opened() {
                slot.entered();
            }

            @Override
            public void read(ByteBuffer frame) {}
        });
        return leg -> {};
    }

    /** There is nothing to decode. */
    @Override
    LoadPlayer probe(PlayerSlot slot, int probe, ProbeScorer scorer) {
        return bot(slot);
    }
}
