package dev.plesio.server.core.session;

import dev.plesio.protocol.v1.Wire.Farewell;

/** The way to one client. */
public interface Socket {
    void send(byte[] frame);

    /** Whether the client has taken nearly all that was sent. */
    boolean isWritable();

    /** The client's IP address, as this end sees it. */
    byte[] remoteAddress();

    /** Closes after what was sent has gone out, or has had its chance. */
    void close(Farewell reason);
}
