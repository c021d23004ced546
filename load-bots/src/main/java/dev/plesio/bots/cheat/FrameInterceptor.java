package dev.plesio.bots.cheat;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.client.Transport;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Sits between a cheater's client and its socket. The client still logs in and answers pings, but its commands are
 * dropped, and forged ones are sent instead.
 */
public final class FrameInterceptor {
    private Transport live;
    private Consumer<ServerFrame> reader = frame -> {};

    public FrameInterceptor(Transport socket) {
        this.live = socket;
    }

    /** The transport that the client must use. */
    public Transport transport() {
        return new Intercepted(live);
    }

    void readWith(Consumer<ServerFrame> newReader) {
        reader = newReader;
    }

    void forge(Wire.Command command) {
        live.send(ClientFrame.newBuilder().addCommands(command).build().toByteArray());
    }

    private final class Intercepted implements Transport {
        private final Transport inner;
        private boolean closed;

        Intercepted(Transport inner) {
            this.inner = inner;
        }

        @Override
        public void open(Events events) {
            inner.open(new Events() {
                @Override
                public void opened() {
                    events.opened();
                }

                @Override
                public void received(byte[] frame) {
                    try {
                        ServerFrame read = ServerFrame.parseFrom(frame);
                        live = read.hasEntered() && !closed ? inner : live;
                        if (!closed && live == inner) {
                            reader.accept(read);
                        }
                    } catch (InvalidProtocolBufferException e) {
                        // The client parses the same bytes next, and disconnects.
                    }
                    events.received(frame);
                }

                @Override
                public void closed(String cause) {
                    events.closed(cause);
                }
            });
        }

        @Override
        public void send(byte[] frame) {
            try {
                if (ClientFrame.parseFrom(frame).getCommandsCount() == 0) {
                    inner.send(frame);
                }
            } catch (InvalidProtocolBufferException e) {
                throw new IllegalArgumentException("not a client's frame", e);
            }
        }

        @Override
        public void close() {
            closed = true;
            inner.close();
        }

        @Override
        public Optional<Transport> redial() {
            return inner.redial().map(Intercepted::new);
        }

        @Override
        public Optional<Transport> relocate(List<URI> suggested) {
            return inner.relocate(suggested).map(Intercepted::new);
        }

        @Override
        public int addresses() {
            return inner.addresses();
        }
    }
}
