package dev.plesio.bots.bench.load;

import java.net.URI;
import java.nio.ByteBuffer;

/** Players that open a socket and then only count what comes. */
public final class SilentDialect extends Dialect {
    private final URI url;

    public SilentDialect(URI url) {
        this.url = url;
    }

    @Override
    Puppet bot(Seat seat) {
        seat.connect(url, new BareSocket.Reader() {
            @Override
            public void opened() {
                seat.entered();
            }

            @Override
            public void read(ByteBuffer frame) {}
        });
        return leg -> {};
    }

    /** There is nothing to decode. */
    @Override
    Puppet probe(Seat seat, int probe, Scorer scorer) {
        return bot(seat);
    }
}
