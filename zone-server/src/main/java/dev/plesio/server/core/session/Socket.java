package dev.plesio.server.core.session;

import dev.plesio.protocol.v1.Wire.Farewell;

/** The transport to one client: a real socket, or a simulated link. */
public interface Socket {
    /** Sends one packet. The bytes are only borrowed: the caller may overwrite them as soon as this returns. */
    void send(byte[] bytes, int offset, int length);

    /** Whether the send buffer is nearly empty. */
    boolean isWritable();

    /** The client's IP address, as the server sees it. */
    byte[] remoteAddress();

    /** Closes the socket once the buffered data has been sent, or after a timeout. */
    void close(Farewell reason);
}
